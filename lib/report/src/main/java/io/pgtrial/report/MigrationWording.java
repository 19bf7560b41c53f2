package io.pgtrial.report;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.MigrationLock;
import io.pgtrial.api.run.MigrationResult;
import io.pgtrial.api.run.MigrationStatement;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.ScenarioKey;
import io.pgtrial.report.Block.Part;
import io.pgtrial.report.Block.Row;
import io.pgtrial.report.Block.Sentence;
import io.pgtrial.report.Block.Table;
import io.pgtrial.report.Block.Tone;
import io.pgtrial.report.Outline.Medium;
import io.pgtrial.sql.BriefSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Says what a migration did beside the load: its statements, its locks, and who waited for them.
 */
public final class MigrationWording {
  /** A lock held for this long is worth a caution, and so is one held past a gate's lower limit. */
  private static final double LONG_HOLD_MS = 1000;

  /** A statement that blocks nobody is listed only if it ran for this long, or changed a table. */
  private static final double LONG_STATEMENT_MS = 100;

  /** Clients that waited for this share of a lock's time have shown what it does. */
  private static final double NEARLY_ALL = 0.9;

  private static final int MOST_CAUTIONS = 3;
  private static final int LENGTH_IN_A_SENTENCE = 200;
  private static final int LENGTH_IN_A_CELL = 70;

  /** A lock, with the statement that took it. */
  private record Taken(MigrationStatement statement, MigrationLock lock) {}

  private MigrationWording() {}

  /** Names the cause of the stall that a gate judged, if that was past its limit. */
  public static Optional<String> cause(GateResult gate, List<MigrationResult> migrations) {
    return migrations.stream()
        .filter(row -> limitsStall(gate, row) && isPastItsLimit(gate))
        .findFirst()
        .map(MigrationWording::cause);
  }

  /** Warns of what the load may have hidden. */
  public static List<String> cautions(List<MigrationResult> migrations, List<GateResult> gates) {
    List<String> cautions = new ArrayList<>();
    for (MigrationResult row : migrations) {
      double limit =
          gates.stream()
              .filter(gate -> limitsStall(gate, row) && gate.kind() == GateKind.MAX)
              .map(gate -> gate.rule().limit())
              .reduce(LONG_HOLD_MS, Math::min);
      locksOf(row)
          .filter(
              taken ->
                  MigrationLock.blocksWrites(taken.lock().mode())
                      && !taken.lock().blocksLog()
                      && taken.lock().heldMs() >= limit)
          .filter(
              taken -> taken.lock().clientsWaitedMs() < Math.min(limit, taken.lock().heldMs() / 2))
          .sorted(comparingDouble(taken -> -taken.lock().heldMs()))
          .limit(MOST_CAUTIONS)
          .forEach(taken -> cautions.add(unmet(row, taken)));
      if (row.migration().changedNothing()) {
        cautions.add(subject(row) + ": the migration changed nothing in the database.");
      }
    }
    return cautions;
  }

  /**
   * Gives the time and the cause of each stall that is a finding, the longest first: one past a
   * gate's limit, or where no gate limits it, one that the migration's locks caused.
   */
  public static List<String> stalls(Report report) {
    return report.findings().migrations().stream()
        .filter(row -> isAFinding(row, report.findings().gates()))
        .sorted(comparingDouble(row -> -row.longestStallMs()))
        .limit(MOST_CAUTIONS)
        .map(row -> when(row, report) + " " + cause(row))
        .toList();
  }

  private static boolean isAFinding(MigrationResult row, List<GateResult> gates) {
    List<GateResult> limits = gates.stream().filter(gate -> limitsStall(gate, row)).toList();
    return limits.isEmpty()
        ? row.longestStallMs() >= LONG_STATEMENT_MS && culprit(row).isPresent()
        : limits.stream().anyMatch(MigrationWording::isPastItsLimit);
  }

  private static String when(MigrationResult row, Report report) {
    return "%s stalled for %s%s."
        .formatted(
            subject(row),
            millis(row.longestStallMs()),
            report.trials().stream()
                .filter(trial -> trial.id() == row.trial())
                .flatMap(trial -> trial.metrics().get(Metric.DURING_START_MS).stream())
                .findFirst()
                .map(
                    start ->
                        String.format(
                            Locale.ROOT,
                            ", and its migration ran from %.1f s to %.1f s into the trial",
                            start / 1000,
                            (start + row.duringMs()) / 1000))
                .orElse(""));
  }

  /**
   * Leaves out the rows of a load beside a migration that only repeat what another workload found,
   * as when one log is replayed both after a migration and while it runs.
   */
  static <T extends OfVariant> List<T> withoutRepeats(
      List<T> rows, List<MigrationResult> migrations, Function<T, List<?>> finding) {
    Set<ScenarioKey> loads = migrations.stream().map(OfVariant::scenarioKey).collect(toSet());
    Set<List<?>> known =
        rows.stream()
            .filter(row -> !loads.contains(row.scenarioKey()))
            .map(finding)
            .collect(toSet());
    return rows.stream()
        .filter(row -> !loads.contains(row.scenarioKey()) || !known.contains(finding.apply(row)))
        .toList();
  }

  static List<Block> parts(List<MigrationResult> migrations, Medium medium) {
    return migrations.stream()
        .map(row -> part(row, OfVariant.spanHosts(migrations), medium))
        .toList();
  }

  private static Block part(MigrationResult row, boolean withHost, Medium medium) {
    List<MigrationStatement> all = row.migration().statements();
    List<MigrationStatement> worst =
        all.stream()
            .filter(MigrationWording::isNotable)
            .sorted(MigrationStatement.WORST_FIRST)
            .limit(medium.mostStatements)
            .toList();
    int leftOut = all.size() - worst.size() + row.migration().statementsLeftOut();
    List<Row> rows = new ArrayList<>();
    all.stream().filter(worst::contains).forEach(statement -> rows.addAll(rows(statement, medium)));
    return Part.of(
        "The migration of %s in %s".formatted(row.variant(), row.scenarioKey().title(withHost)),
        new Sentence(
            "In the trial with the median stall, %s took %s."
                .formatted(
                    row.migration().command() == null
                        ? "its SQL"
                        : "the command " + row.migration().command(),
                    millis(row.duringMs())),
            Tone.PLAIN),
        Table.of(
            List.of("statement", "calls", "ran", "lock", "awaited", "held", "clients waited"),
            rows,
            same -> same,
            1,
            2,
            4,
            5,
            6),
        new Sentence(
            leftOut == 0
                ? ""
                : "The table leaves out %s of less weight."
                    .formatted(Figures.count(leftOut, "statement")),
            Tone.MUTED));
  }

  private static boolean isNotable(MigrationStatement statement) {
    return statement.totalMs() >= LONG_STATEMENT_MS
        || statement.locks().stream()
            .anyMatch(lock -> lock.clientsWaitedMs() > 0 || !lock.isOfReads())
        || !statement
            .text()
            .matches("(?is)(select|show|set|begin|start|commit|savepoint|release)\\b.*|[;\\s]*");
  }

  /** A statement's further locks have rows of their own, apart from those of mere reads. */
  private static List<Row> rows(MigrationStatement statement, Medium medium) {
    List<String> first =
        List.of(
            medium == Medium.PAGE ? statement.text() : shortened(statement, LENGTH_IN_A_CELL),
            String.valueOf(statement.calls()),
            millis(statement.totalMs()));
    List<Row> rows = new ArrayList<>();
    for (MigrationLock lock : statement.locks()) {
      if (rows.isEmpty() || lock.clientsWaitedMs() > 0 || !lock.isOfReads()) {
        rows.add(
            row(
                    rows.isEmpty() ? first : List.of("", "", ""),
                    lock.title(),
                    millis(lock.awaitedMs()),
                    millis(lock.heldMs()),
                    millis(lock.clientsWaitedMs()))
                .alarmingIf(lock.longestWaitMs() >= LONG_STATEMENT_MS));
      }
    }
    return rows.isEmpty() ? List.of(row(first, "-", "-", "-", "-")) : rows;
  }

  private static Row row(List<String> ofStatement, String... ofLock) {
    return Row.of(Stream.concat(ofStatement.stream(), Stream.of(ofLock)).toArray(String[]::new));
  }

  /** Waits that are short beside the stall do not explain it. */
  private static Optional<Taken> culprit(MigrationResult row) {
    return locksOf(row)
        .filter(taken -> taken.lock().longestWaitMs() > row.longestStallMs() / 4)
        .max(comparingDouble(taken -> taken.lock().longestWaitMs()));
  }

  private static String cause(MigrationResult row) {
    Optional<Taken> worst = culprit(row);
    if (worst.isEmpty()) {
      return "The stall of %s on %s is not explained by a wait for the migration's locks. The migration's use of the disk or the CPUs may have caused it, or the traffic itself."
          .formatted(millis(row.longestStallMs()), row.variant());
    }
    MigrationLock lock = worst.get().lock();
    MigrationStatement taker = worst.get().statement();
    String sentence =
        lock.clientsWaitedMs() >= NEARLY_ALL * lock.worstWaitMs()
            ? "Cause of the stall on %s: clients waited %s for the %s, taken by %s."
                .formatted(
                    row.variant(), millis(lock.clientsWaitedMs()), lock.title(), quoted(taker))
            : "Cause of the stall on %s: the log's transactions would wait up to %s for the %s, taken by %s. %s."
                .formatted(
                    row.variant(),
                    millis(lock.worstWaitMs()),
                    lock.title(),
                    quoted(taker),
                    whoWaited(lock));
    if (lock.awaitedMs() > lock.heldMs()) {
      return sentence
          + " They queued behind it while it waited %s for another transaction; a lock_timeout would bound that."
              .formatted(millis(lock.awaitedMs()));
    }
    return sentence
        + row.migration().statements().stream()
            .max(comparingDouble(MigrationStatement::blockingMs))
            .filter(slow -> !slow.equals(taker) && slow.blockingMs() > lock.clientsWaitedMs() / 4)
            .map(
                slow ->
                    " Its transaction kept the lock while %s ran for %s."
                        .formatted(quoted(slow), millis(slow.totalMs())))
            .orElse("");
  }

  private static String unmet(MigrationResult row, Taken taken) {
    MigrationLock lock = taken.lock();
    return "%s: the migration held the %s for %s, taken by %s. %s, but in production it would hold up all %s of that table."
        .formatted(
            subject(row),
            lock.title(),
            millis(lock.heldMs()),
            quoted(taken.statement()),
            whoWaited(lock),
            MigrationLock.blocksReads(lock.mode()) ? "reads and writes" : "writes");
  }

  private static String whoWaited(MigrationLock lock) {
    return lock.clientsWaitedMs() == 0
        ? "No client happened to wait for it"
        : "Clients happened to wait for only " + millis(lock.clientsWaitedMs());
  }

  private static boolean isPastItsLimit(GateResult gate) {
    return gate.estimate() != null && gate.estimate() > gate.rule().limit();
  }

  private static boolean limitsStall(GateResult gate, MigrationResult row) {
    return gate.rule().metric() == Metric.LONGEST_STALL_MS
        && gate.variantKey().equals(row.variantKey());
  }

  private static Stream<Taken> locksOf(MigrationResult row) {
    return row.migration().statements().stream()
        .flatMap(statement -> statement.locks().stream().map(lock -> new Taken(statement, lock)));
  }

  private static String subject(MigrationResult row) {
    return row.scenarioKey().title() + " on " + row.variant();
  }

  private static String quoted(MigrationStatement statement) {
    return "`" + shortened(statement, LENGTH_IN_A_SENTENCE) + "`";
  }

  private static String shortened(MigrationStatement statement, int length) {
    return BriefSql.of(statement.text().replaceFirst(";$", ""), length);
  }

  private static String millis(double value) {
    return value == 0 ? "-" : Figures.value(Metric.DURING_MS, value);
  }
}
