package io.pgtrial.agent.trial;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.document.Documents;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Queries;
import io.pgtrial.plan.Query;
import io.pgtrial.plan.Scenario;
import io.pgtrial.privacy.SqlMask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives the queries that have {@code values: withheld} their real texts and values. Those come from
 * a captured plan on this host, which the dataset's entry in the config names.
 */
final class WithheldValues {
  private WithheldValues() {}

  static Scenario fillIn(Scenario scenario, Map<String, DatasetConfig> datasets) {
    if (!(scenario.job().statements() instanceof Queries job)
        || job.queries().stream().noneMatch(Query::isWithheld)) {
      return scenario;
    }
    Path file =
        Optional.ofNullable(scenario.dataset().from())
            .map(datasets::get)
            .map(DatasetConfig::values)
            .orElseThrow(
                () ->
                    new RunFailure(
                        "workload %s withholds its values, and the agent's config gives its dataset none. Run upgrade-check again with the log."
                            .formatted(scenario.workload())));
    Map<String, Query> captured = read(file);
    return scenario.withQueries(
        job.queries().stream()
            .map(query -> query.isWithheld() ? whole(query, captured, file) : query)
            .toList());
  }

  private static Query whole(Query withheld, Map<String, Query> captured, Path file) {
    Query found = captured.get(withheld.name());
    if (found == null
        || found.isWithheld()
        || !SqlMask.statement(found.text()).equals(withheld.text())) {
      throw new RunFailure(
          "%s has no values for %s, so it was captured from another log"
              .formatted(file, withheld.name()));
    }
    return new Query(
        found.name(), found.text(), found.values(), withheld.weight(), withheld.locations());
  }

  private static Map<String, Query> read(Path file) {
    try {
      return Plan.parse(Documents.read(file)).scenarios().stream()
          .flatMap(
              scenario ->
                  scenario.job().statements() instanceof Queries job
                      ? job.queries().stream()
                      : Stream.empty())
          .collect(toMap(Query::name, identity(), (first, _) -> first));
    } catch (IOException e) {
      throw new RunFailure("cannot read the withheld values: " + e);
    } catch (InvalidDocument _) {
      // The reader's own message could quote a value.
      throw new RunFailure(file + " is not a valid plan; pgtrial validate says why");
    }
  }
}
