package io.pgtrial.driver.answers;

import static java.util.Comparator.comparing;

import io.pgtrial.api.run.AnswerFinding;
import io.pgtrial.api.run.Checked;
import io.pgtrial.plan.Query;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Compares the answers of a workload's queries between the baseline and the variants.
 *
 * <p>The baseline answers twice, and each variant once. Where nothing differs, that is all. Rows
 * that differ send the check back to the baseline for its {@link Reference#runControls controls},
 * and a difference in what reads only the server is looked for on empty databases too.
 */
public final class AnswerCheck {
  private interface Work {
    void with(Prober prober) throws SQLException;
  }

  private final List<Query> queries;
  private final Duration timeout;
  private final boolean keepsRows;
  private final Map<String, List<Case>> cases = new LinkedHashMap<>();
  private final Set<String> tablesOfBaseline = new HashSet<>();

  /**
   * Prepares a check.
   *
   * @param timeout the limit for each execution
   * @param keepsRows whether a finding may hold some of the rows that differ
   */
  public AnswerCheck(List<Query> queries, Duration timeout, boolean keepsRows) {
    this.queries = queries;
    this.timeout = timeout;
    this.keepsRows = keepsRows;
  }

  public void run(Side baseline, List<? extends Side> variants) throws InterruptedException {
    baseline.visit(probing(this::takeReferences));
    for (Side variant : variants) {
      ask(variant, cases(_ -> true));
    }
    List<Case> suspects = cases(Case::needsControls);
    if (!suspects.isEmpty()) {
      baseline.visit(
          probing(
              prober -> {
                for (Case suspect : suspects) {
                  suspect.runControls(prober);
                }
              }));
    }
    for (Side variant : variants) {
      ask(variant, cases(each -> each.mustAskAgain(variant)));
      tryEmptyDatabases(baseline, variant, cases(each -> each.mayDescribeTheServer(variant)));
    }
  }

  /** Says whether the baseline has answers that a variant could be held to. */
  public AnswerFinding onBaseline(Query query) {
    return new AnswerFinding(checked(query, Case::onBaseline), null, List.of());
  }

  /** The finding describes the worst of the query's lists of values, and the first among equals. */
  public AnswerFinding on(Side variant, Query query) {
    Optional<Difference> worst =
        casesOf(query).stream()
            .min(comparing(each -> each.on(variant)))
            .flatMap(each -> each.difference(variant));
    List<Checked> checked = checked(query, each -> each.on(variant));
    return new AnswerFinding(
        checked,
        worst.map(Difference::sentence).orElse(null),
        worst
            .filter(_ -> checked.contains(Checked.DIFFERENT))
            .map(Difference::rows)
            .orElse(List.of()));
  }

  /**
   * Returns the first error that the query met on the variant alone. It may hold private values.
   */
  public Optional<String> error(Side variant, Query query) {
    return casesOf(query).stream().flatMap(each -> each.error(variant).stream()).findFirst();
  }

  private void takeReferences(Prober baseline) throws SQLException {
    tablesOfBaseline.addAll(baseline.tables());
    for (Query query : queries) {
      List<Case> ofQuery = new ArrayList<>();
      for (Execution execution : Execution.of(query, baseline.wire())) {
        ofQuery.add(new Case(execution, baseline));
      }
      cases.put(query.name(), ofQuery);
    }
  }

  private void ask(Side variant, List<Case> open) throws InterruptedException {
    if (!open.isEmpty()) {
      variant.visit(asking(variant, open));
    }
  }

  private Side.Visit asking(Side variant, List<Case> open) {
    return probing(
        prober -> {
          Set<String> tables = new HashSet<>(prober.tables());
          tables.retainAll(tablesOfBaseline);
          for (Case each : open) {
            each.ask(variant, prober, tables);
          }
        });
  }

  void tryEmptyDatabases(Side baseline, Side variant, List<Case> candidates)
      throws InterruptedException {
    if (candidates.isEmpty()) {
      return;
    }
    List<Case> onEmpty = new ArrayList<>();
    baseline.visitEmpty(
        probing(
            prober -> {
              for (Case candidate : candidates) {
                Case control = new Case(candidate.execution(), prober);
                control.runControls(prober);
                onEmpty.add(control);
              }
            }));
    variant.visitEmpty(asking(variant, onEmpty));
    for (int index = 0; index < onEmpty.size(); index++) {
      candidates.get(index).compareWith(onEmpty.get(index), variant);
    }
  }

  private Side.Visit probing(Work work) {
    return database -> {
      try (Prober prober = new Prober(database, timeout, keepsRows)) {
        work.with(prober);
      }
    };
  }

  private List<Checked> checked(Query query, Function<Case, Checked> verdict) {
    return cases.containsKey(query.name())
        ? casesOf(query).stream().map(verdict).toList()
        : Collections.nCopies(query.values().size(), Checked.NOT_CHECKED);
  }

  private List<Case> casesOf(Query query) {
    return cases.getOrDefault(query.name(), List.of());
  }

  private List<Case> cases(Predicate<Case> wanted) {
    return cases.values().stream().flatMap(List::stream).filter(wanted).toList();
  }
}
