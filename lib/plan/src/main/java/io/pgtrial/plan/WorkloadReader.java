package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.choice;
import static io.pgtrial.plan.WorkloadKeys.CACHE;
import static io.pgtrial.plan.WorkloadKeys.DATABASE;
import static io.pgtrial.plan.WorkloadKeys.DATASET;
import static io.pgtrial.plan.WorkloadKeys.EXTENSIONS;
import static io.pgtrial.plan.WorkloadKeys.METRIC;
import static io.pgtrial.plan.WorkloadKeys.NAME;
import static io.pgtrial.plan.WorkloadKeys.PREPARE;
import static io.pgtrial.plan.WorkloadKeys.RESET;
import static io.pgtrial.plan.WorkloadKeys.SETUP;
import static io.pgtrial.plan.WorkloadKeys.WARMUP;

import io.pgtrial.api.run.Cache;
import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.Values;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a workload, and expands it to its scenarios. Errors that scenarios share are reported once.
 */
final class WorkloadReader {
  private static final Key<WorkloadType> TYPE =
      Key.of("type", choice(List.of(WorkloadType.values())), "What the workload does.", REQUIRED);

  /** The keys that any type has. */
  static final Keys ANY_KEYS =
      Keys.union(Stream.of(WorkloadType.values()).map(type -> type.keys)).with(TYPE);

  private WorkloadReader() {}

  /** A workload without a name goes by its type. */
  static Optional<String> name(Field workload) {
    return workload.get(NAME.name()).name().or(() -> type(workload).map(WorkloadType::toString));
  }

  static List<Scenario> read(Field workload, Given plan, int limit, Expansion expansion) {
    WorkloadType type = type(workload).orElse(null);
    if (type == null) {
      if (workload.expectKeys(ANY_KEYS.all().stream().map(Key::name).toList())) {
        workload.get(TYPE.name()).required();
      }
      return List.of();
    }
    Keys keys = type.keys.with(TYPE);
    ANY_KEYS.all().stream()
        .filter(key -> !keys.all().contains(key) && workload.get(key.name()).isPresent())
        .forEach(
            key ->
                workload
                    .get(key.name())
                    .reject("a " + type + " workload has no key \"" + key + "\""));
    Given given = keys.read(workload, plan).orElseThrow();
    ScriptReader.check(given);
    List<Sweep> sweeps = Sweep.expand(given, limit);
    expansion.add(
        sweeps.size()
            * (given.find(SETUP).orElse(Setup.NONE).statements().size()
                + given.find(ScriptReader.VARIABLES).orElse(Map.of()).size()),
        workload);
    List<Scenario> scenarios = sweeps.stream().map(sweep -> scenario(type, sweep, plan)).toList();
    if (given.find(WARMUP).filter(Duration::isPositive).isPresent()
        && scenarios.stream().noneMatch(scenario -> scenario.cache() == Cache.WARM)) {
      given.reject(WARMUP, "warmup applies only to cache: warm");
    }
    return scenarios;
  }

  private static Optional<WorkloadType> type(Field workload) {
    return TYPE.type().read(workload.get(TYPE.name()));
  }

  private static Scenario scenario(WorkloadType type, Sweep sweep, Given plan) {
    Given given = sweep.keys();
    Values values = given.values();
    values =
        values
            .with(WARMUP, values.get(CACHE) == Cache.WARM ? values.find(WARMUP).orElse(null) : null)
            .with(
                DATABASE,
                values
                    .find(DATABASE)
                    .map(own -> own.over(plan.find(DATABASE).orElse(DatabaseLocale.UNSTATED)))
                    .orElse(null));
    Scenario scenario =
        new Scenario(
            name(given.mapping()).orElse(""),
            sweep.name(),
            type,
            values,
            dataset(type.tables.apply(values), values),
            type.job(values));
    scenario.job().check(given);
    if (given.has(QueryReader.QUERIES) && scenario.cache() == Cache.COLD) {
      given.reject(CACHE, "queries run warm or keep; measure a cold query as a sql workload");
    }
    if (type != WorkloadType.LOAD
        && given.has(DATASET)
        && values.find(Tables.SCALE).isPresent()
        && !given.has(Tables.SCALE)) {
      given.reject(Tables.SCALE, "give the scale of the pgbench tables in the dataset");
    }
    scenario.whyNotMeasured(scenario.metric()).ifPresent(given.field(METRIC)::reject);
    return scenario;
  }

  private static Dataset dataset(Tables tables, Values values) {
    return new Dataset(
        values.find(DATASET).orElse(null),
        Stream.concat(
                tables.setup().stream(),
                values.find(SETUP).orElse(Setup.NONE).statements().stream())
            .toList(),
        values.get(PREPARE),
        tables.afterPrepare(),
        values.get(RESET),
        tables.bytes(),
        values.find(DATABASE).orElse(DatabaseLocale.UNSTATED),
        values.find(EXTENSIONS).orElse(List.of()),
        null,
        tables.generated());
  }
}
