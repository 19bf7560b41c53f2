package io.pgtrial.agent.trial;

import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.AnswerFinding;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.ScriptFigures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the check of answers found on one variant. Each of the variant's trials carries it. */
record AnswerFindings(List<OfQuery> queries) {
  static final AnswerFindings NONE = new AnswerFindings(List.of());

  private static final QueryOutcome NO_OUTCOME =
      new QueryOutcome(null, List.of(), null, List.of(), null, null);

  /** The error is one that the check met, and that the trials may not. */
  record OfQuery(String name, AnswerFinding finding, @Nullable String error) {
    ScriptFigures addTo(ScriptFigures figures) {
      QueryOutcome outcome = figures.query() == null ? NO_OUTCOME : figures.query();
      return new ScriptFigures(
          name,
          figures.metrics(),
          figures.statements(),
          new QueryOutcome(
              outcome.queryPlan(),
              List.of(),
              outcome.error() == null ? error : outcome.error(),
              outcome.failedValues(),
              outcome.writes(),
              finding));
    }
  }

  /** A trial that failed gets the findings too, since a broken statement may be its cause. */
  TrialEnd addTo(TrialEnd end) {
    return end.withScripts(
        end.scripts().isEmpty()
            ? queries.stream()
                .map(
                    each ->
                        each.addTo(new ScriptFigures(each.name(), Metrics.NONE, List.of(), null)))
                .toList()
            : end.scripts().stream().map(this::addTo).toList());
  }

  private ScriptFigures addTo(ScriptFigures figures) {
    return queries.stream()
        .filter(each -> each.name().equals(figures.name()))
        .findFirst()
        .map(each -> each.addTo(figures))
        .orElse(figures);
  }
}
