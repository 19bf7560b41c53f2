package io.pgtrial.driver.answers;

import io.pgtrial.api.run.Checked;
import io.pgtrial.driver.answers.Answer.Part;
import io.pgtrial.sql.Lexer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the baseline answers to one execution that works there. Control experiments on the baseline
 * find out how much of that answer a variant must share.
 */
final class Reference {
  /**
   * Each entry makes the planner choose otherwise, or the executor meet its rows in another order.
   */
  private static final List<String> OTHER_PLANS =
      List.of(
          "enable_seqscan = off",
          "enable_indexscan = off",
          "enable_indexscan = off, enable_bitmapscan = off",
          "enable_sort = off, enable_incremental_sort = off",
          "enable_hashagg = off",
          "enable_hashjoin = off, enable_mergejoin = off",
          "enable_nestloop = off, enable_mergejoin = off",
          "enable_nestloop = off, enable_hashjoin = off",
          "work_mem = 64",
          "max_parallel_workers_per_gather = 0",
          "parallel_setup_cost = 0, parallel_tuple_cost = 0, min_parallel_table_scan_size = 0");

  /** A control gives up after this long, or after several times the answer's own time. */
  private static final Duration LEAST_TIME_FOR_A_CONTROL = Duration.ofSeconds(1);

  private static final int SLOWDOWN_OF_A_CONTROL = 3;
  private static final int REPEATS_OF_A_FROZEN_COLUMN = 5;
  private static final int REPEATS_AGAINST_CHANCE = 12;

  /** These types have no order, so they cannot break a tie. */
  private static final Set<String> UNSORTABLE = Set.of("json", "xml", "point", "void", "xid");

  /** SHOW and these functions tell about the server without reading a relation. */
  private static final Set<String> SERVER_INFORMATION =
      Set.of(
          "show",
          "version",
          "current_setting",
          "current_database",
          "current_catalog",
          "inet_server_addr",
          "inet_server_port",
          "pg_get_keywords",
          "pg_jit_available",
          "pg_show_all_settings",
          "unicode_version",
          "icu_unicode_version");

  /** These views and functions tell what a server has done, or how much room its files take. */
  private static final Pattern MEASURES =
      Pattern.compile(
          "pg_stat(io)?_\\w+|pg_locks|pg_(database|tablespace|table|indexes|(total_)?relation)_size");

  private final Execution execution;
  private final Expectation expectation;
  private boolean breaksTies;
  private boolean dependsOnPlan;
  private boolean wasRepeated;

  /** Runs the execution again, to learn which columns of its first answer are unsteady. */
  Reference(Execution execution, Answer.Worked first, Answerer baseline) throws SQLException {
    this.execution = execution;
    this.expectation = new Expectation(first, execution);
    learn(baseline.take(execution, expectation), baseline);
  }

  /** Says what it means if a variant agrees with the reference. */
  Checked agreement() {
    if (expectation.answer().changedNoRow()) {
      return Checked.CHANGED_NO_ROW;
    }
    if (expectation.answer().hasUnreadRows()) {
      return Checked.STORED_ROWS_UNREAD;
    }
    if (dependsOnPlan || expectation.hasVaryingRows()) {
      return Checked.DEPENDS_ON_PLAN;
    }
    return expectation.hasNoSteadyColumn() ? Checked.NO_STEADY_COLUMN : Checked.SAME;
  }

  /** Takes a side's answer, in the form in which the reference has it. */
  Answer ask(Answerer side) throws SQLException {
    Answer plain = side.take(execution, expectation);
    return breaksTies && plain instanceof Answer.Worked worked
        ? side.take(tieBroken(worked, false), expectation)
        : plain;
  }

  /**
   * Compares a side's answer, and asks the side again where that shows whether a column has stopped
   * changing.
   */
  Optional<Difference> compare(
      Answer.Worked answer, Answerer side, boolean allowsNewColumns, Set<String> tables)
      throws SQLException {
    Optional<Difference> found =
        new AnswerComparison(expectation, answer, allowsNewColumns, tables).difference();
    if (found.isPresent() || dependsOnPlan) {
      return found;
    }
    Map<String, Long> frozen = expectation.changingColumns(answer);
    for (int repeat = 0; repeat < REPEATS_OF_A_FROZEN_COLUMN && !frozen.isEmpty(); repeat++) {
      frozen
          .entrySet()
          .retainAll(
              ask(side) instanceof Answer.Worked again
                  ? expectation.changingColumns(again).entrySet()
                  : Set.of());
    }
    return frozen.keySet().stream()
        .findFirst()
        .map(
            column ->
                new Difference(
                    Difference.Kind.ROWS,
                    "It has the same value each time in the column %s, which keeps changing on the baseline."
                        .formatted(column)));
  }

  /**
   * Looks for a cause on the baseline, after a variant has returned other rows: the passing of time
   * or a new start of the server, ties in the order, and the query plan.
   *
   * @return whether less is expected now, so that the variants must be asked again
   */
  boolean runControls(Answerer baseline) throws SQLException {
    int atFirst = expectation.variations();
    if (expectation.answer().reads() == Answer.Reads.CATALOGS_ONLY) {
      // No two databases give their objects the same OIDs.
      expectation.forgetType("oid");
    }
    learn(baseline.take(execution, expectation), baseline);
    tryBreakingTies(baseline);

    Execution form = breaksTies ? tieBroken(expectation.answer(), false) : execution;
    for (String plan : OTHER_PLANS) {
      String settings = "SET LOCAL " + ("jit = off, " + plan).replace(", ", "; SET LOCAL ");
      Answer other = baseline.take(form, expectation, settings, timeForAControl());
      variesByChance(baseline, other);
      int known = expectation.variations();
      learn(other, baseline);
      dependsOnPlan |= expectation.variations() > known;
    }
    return breaksTies || expectation.variations() > atFirst || expectation.hasUnsteadyColumn();
  }

  /** Whether the execution reads nothing but the catalogs or facts about the server. */
  boolean readsOnlyTheServer() {
    return switch (expectation.answer().reads()) {
      case USER_DATA -> false;
      case CATALOGS_ONLY -> true;
      case NOTHING -> words().anyMatch(SERVER_INFORMATION::contains);
    };
  }

  /**
   * Whether the execution reads the server's counters or sizes, and no user's table. Those follow
   * from all that a server has been through, which only a copy of it shares.
   */
  boolean measuresTheServer() {
    return expectation.answer().reads() != Answer.Reads.USER_DATA
        && words().anyMatch(MEASURES.asMatchPredicate());
  }

  private Stream<String> words() {
    return execution.body().stream().flatMap(statement -> Lexer.words(statement).stream());
  }

  /**
   * Sorts by all of the steady columns, once in each direction. If that changes the rows or their
   * order, the statement leaves them to chance, and both sides are compared in the sorted form.
   */
  private void tryBreakingTies(Answerer baseline) throws SQLException {
    Answer.Worked plain = expectation.answer();
    if (!tieBroken(plain, false).equals(execution)
        && baseline.take(tieBroken(plain, false), expectation, "", timeForAControl())
            instanceof Answer.Worked ascending
        && baseline.take(tieBroken(plain, true), expectation, "", timeForAControl())
            instanceof Answer.Worked descending) {
      if (variesByChance(baseline, ascending) || variesByChance(baseline, descending)) {
        tryBreakingTies(baseline);
        return;
      }
      for (Part part : plain.parts()) {
        for (Answer.Worked sorted : List.of(ascending, descending)) {
          Part other = sorted.part(part.source()).orElse(part);
          dependsOnPlan |= !part.digest().rows().matches(other.digest().rows());
          breaksTies |=
              expectation.keeps(part.source(), Expectation.Aspect.ORDER)
                  && !part.digest().order().matches(other.digest().order());
        }
      }
      breaksTies |= dependsOnPlan;
      if (breaksTies) {
        expectation.replace(ascending);
      }
    }
  }

  /**
   * Repeats the plain execution when a control first gives another answer. A column with few
   * values, such as a random boolean, may have looked steady until then, and the control is not to
   * blame for it.
   *
   * @return whether the repeats have shown something more to vary
   */
  private boolean variesByChance(Answerer baseline, Answer control) throws SQLException {
    int known = expectation.variations();
    if (!wasRepeated && control instanceof Answer.Worked worked && !expectation.isMetBy(worked)) {
      wasRepeated = true;
      for (int repeat = 0; repeat < REPEATS_AGAINST_CHANCE; repeat++) {
        learn(ask(baseline), baseline);
      }
    }
    return expectation.variations() > known;
  }

  /** The answer shows where a side has the steady columns. */
  private Execution tieBroken(Answer.Worked answer, boolean descending) {
    List<String> body = new ArrayList<>();
    for (String statement : execution.body()) {
      Part part = answer.part(new Answer.Statement(body.size())).orElseThrow();
      List<Integer> keys =
          IntStream.range(0, part.types().size())
              .filter(index -> part.digest().columns().get(index).selected())
              .filter(index -> !UNSORTABLE.contains(part.types().get(index)))
              .mapToObj(index -> index + 1)
              .toList();
      body.add(Ordering.of(statement).tieBrokenBy(keys, descending));
    }
    return execution.withBody(body);
  }

  /** A control that fails shows nothing. One that finds unsteady columns needs a fresh answer. */
  private void learn(Answer other, Answerer baseline) throws SQLException {
    if (other instanceof Answer.Worked worked) {
      expectation.learn(worked);
    }
    while (expectation.isStale() && ask(baseline) instanceof Answer.Worked fresh) {
      int known = expectation.variations();
      expectation.learn(fresh);
      expectation.replace(fresh);
      if (expectation.variations() == known) {
        return;
      }
    }
  }

  private Duration timeForAControl() {
    return LEAST_TIME_FOR_A_CONTROL.plus(
        expectation.answer().took().multipliedBy(SLOWDOWN_OF_A_CONTROL));
  }
}
