package io.pgtrial.plan;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Cache;
import io.pgtrial.api.run.Slo;
import io.pgtrial.document.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one scenario of a workload. Errors that scenarios share are reported once. */
final class WorkloadReader {
  private static final long DEFAULT_ROWS = 1_000_000;
  private static final int DEFAULT_SCALE = 10;
  private static final double DEFAULT_SELECTIVITY = 0.01;
  private static final double DEFAULT_DEAD_FRACTION = 0.1;
  private static final double DEFAULT_MAX_FAILURES = 0.01;
  private static final Duration DEFAULT_DURATION = Duration.ofSeconds(10);

  /** The scan table's indexed column has this many distinct values, each equally frequent. */
  private static final int KEY_VALUES = 10_000;

  private static final int SCAN_BYTES_PER_ROW = 170;
  private static final long PGBENCH_BYTES_PER_SCALE = 15 << 20;

  private static final int MAX_SCALE = 1_000_000;
  private static final int MAX_CLIENTS = 10_000;
  private static final int MAX_EXECUTIONS = 1000;
  private static final int MAX_EXTENSIONS = 200;
  private static final Duration DEFAULT_STATEMENT_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration ANALYTICS_STATEMENT_TIMEOUT = Duration.ofMinutes(10);
  private static final long MAX_RATE = 1_000_000_000;

  /** What a workload takes from the plan unless it says otherwise. */
  record Inherited(
      @Nullable Interleave interleave, DatabaseLocale database, Field disk, Transport transport) {}

  private final WorkloadType type;
  private final WorkloadSql sql;
  private final Sweep keys;
  private final Pacing pacing;
  private final DatabaseLocale database;
  private final Inherited ofPlan;

  private WorkloadReader(
      WorkloadType type,
      WorkloadSql sql,
      Sweep keys,
      Pacing pacing,
      DatabaseLocale database,
      Inherited ofPlan) {
    this.ofPlan = ofPlan;
    this.database = database;
    this.pacing = pacing;
    this.type = type;
    this.sql = sql;
    this.keys = keys;
  }

  /** A workload without a name goes by its type. */
  static Optional<String> name(Field workload) {
    return workload.get("name").name().or(() -> type(workload).map(WorkloadType::toString));
  }

  private static Optional<WorkloadType> type(Field workload) {
    return workload.get("type").choice(List.of(WorkloadType.values()));
  }

  static List<Scenario> read(Field workload, Inherited ofPlan, int limit, Expansion expansion) {
    List<String> anyTypesKeys =
        Arrays.stream(WorkloadType.values())
            .flatMap(type -> type.keys().stream())
            .distinct()
            .toList();
    Optional<WorkloadType> type = type(workload);
    type.ifPresent(
        known ->
            anyTypesKeys.stream()
                .filter(key -> !known.keys().contains(key) && workload.get(key).isPresent())
                .forEach(
                    key ->
                        workload
                            .get(key)
                            .reject("a " + known + " workload has no key \"" + key + "\"")));
    if (workload.expectKeys(type.map(WorkloadType::keys).orElse(anyTypesKeys))) {
      workload.get("type").required();
    }
    if (type.isEmpty()) {
      return List.of();
    }
    WorkloadSql sql = WorkloadSql.read(workload, type.get());
    List<Sweep> sweeps = Sweep.expand(workload, ofPlan.disk(), limit);
    expansion.add(
        sweeps.size() * (sql.setup().statements().size() + sql.variables().size()), workload);
    Pacing own = Pacing.read(workload);
    Interleave inherited =
        ofPlan.interleave() == null && type.get().runsQueries()
            ? new Interleave.Auto()
            : ofPlan.interleave();
    Pacing pacing = own.interleave() == null ? new Pacing(own.rounds(), inherited) : own;
    DatabaseLocale database = DatabaseLocale.read(workload.get("database")).over(ofPlan.database());
    List<Scenario> scenarios =
        sweeps.stream()
            .map(
                sweep ->
                    new WorkloadReader(type.get(), sql, sweep, pacing, database, ofPlan).scenario())
            .toList();
    if (workload.get("warmup").duration().filter(Duration::isPositive).isPresent()
        && scenarios.stream().noneMatch(scenario -> scenario.cache() == Cache.WARM)) {
      workload.get("warmup").reject("warmup applies only to cache: warm");
    }
    return scenarios;
  }

  private Scenario scenario() {
    Cache cache = keys.get("cache").choice(List.of(Cache.values())).orElse(type.defaultCache());
    Job job =
        type == WorkloadType.LOAD
            ? new Job.Load(scale())
            : type.runsQueries() ? queries(cache) : scripted();
    if (type == WorkloadType.QUERIES && cache == Cache.COLD) {
      keys.get("cache").reject("queries run warm or keep; measure a cold query as a sql workload");
    }
    if (job.stop().timed() && keys.get("executions").isPresent()) {
      keys.get("executions").reject("executions applies only to a workload that is not timed");
    }
    Scenario scenario =
        new Scenario(
            name(keys.workload()).orElse(""),
            keys.scenarioName(),
            type,
            dataset(),
            job,
            cache,
            keys.get("warmup").duration().filter(_ -> cache == Cache.WARM).orElse(null),
            integer("executions", 1, MAX_EXECUTIONS, 1),
            metric(job),
            keys.get("timeout").positiveDuration().orElse(null),
            keys.get("max_failures").fraction().orElse(DEFAULT_MAX_FAILURES),
            slo(),
            keys.searchesRate(),
            pacing.rounds(),
            pacing.interleave(),
            keys.get("role").name().orElse(null),
            sql.setup().origins(),
            Disk.read(keys.get("disk").isPresent() ? keys.get("disk") : ofPlan.disk()).orElse(null),
            keys.get("transport").choice(List.of(Transport.values())).orElse(ofPlan.transport()));
    scenario.whyNotMeasured(scenario.metric()).ifPresent(keys.get("metric")::reject);
    return scenario;
  }

  private @Nullable Slo slo() {
    Field slo = keys.get("slo");
    if (slo.isPresent() && !keys.get("rate").isPresent()) {
      slo.reject("an slo needs a rate: one, a list to sweep, or auto");
    }
    if (keys.searchesRate() && !slo.isPresent()) {
      slo.reject("rate: auto needs an slo to search for, such as {latency_p99_ms: 20}");
    }
    return readSlo(slo).orElse(null);
  }

  private Dataset dataset() {
    List<String> setup = new ArrayList<>();
    long bytes = 0;
    String from = keys.get("dataset").name().orElse(null);
    if (type.tables == WorkloadType.Tables.SCAN) {
      setup.addAll(
          BuiltIns.statements("scan-table", Map.of("rows", rows(), "key_values", KEY_VALUES)));
      bytes = rows() * SCAN_BYTES_PER_ROW;
    } else if (type.tables == WorkloadType.Tables.GENERATED) {
      bytes = StandardWorkloads.bytesOf(generated());
    } else if (from != null) {
      if (type.tables == WorkloadType.Tables.PGBENCH && !keys.get("scale").isPresent()) {
        keys.get("scale").reject("give the scale of the pgbench tables in the dataset");
      }
    } else if (type.tables == WorkloadType.Tables.PGBENCH
        || (type == WorkloadType.SCRIPT && keys.get("scale").isPresent())) {
      setup.addAll(BuiltIns.pgbenchDataset(scale()));
      bytes = scale() * PGBENCH_BYTES_PER_SCALE;
    }
    setup.addAll(sql.setup().statements());
    List<String> afterPrepare =
        type == WorkloadType.VACUUM
            ? BuiltIns.statements(
                "dead-rows", Map.of("keys", keysFor("dead_fraction", DEFAULT_DEAD_FRACTION)))
            : List.of();
    Prepare prepare = keys.get("prepare").choice(List.of(Prepare.values())).orElse(Prepare.FREEZE);
    Dataset.Reset reset =
        keys.get("reset").choice(List.of(Dataset.Reset.values())).orElse(Dataset.Reset.ALWAYS);
    return new Dataset(
        from,
        List.copyOf(setup),
        prepare,
        afterPrepare,
        reset,
        bytes,
        database,
        extensions(),
        null,
        type.tables == WorkloadType.Tables.GENERATED ? generated() : null);
  }

  private List<String> extensions() {
    List<Field> names = keys.get("extensions").oneOrMany();
    if (names.size() > MAX_EXTENSIONS) {
      keys.get("extensions").reject("a workload has at most " + MAX_EXTENSIONS + " extensions");
      return List.of();
    }
    return names.stream().flatMap(name -> name.required().name().stream()).toList();
  }

  private Generated generated() {
    return StandardWorkloads.tables(type, keys);
  }

  private Job queries(Cache cache) {
    StopCondition stop = stopCondition();
    if (!stop.timed()) {
      Stream.of("clients", "warmup", "metric")
          .map(keys::get)
          .filter(Field::isPresent)
          .forEach(
              key ->
                  key.reject(
                      "this key needs a duration, without which the queries run one at a time"));
    }
    return new Job.Queries(
        type == WorkloadType.ANALYTICS ? StandardWorkloads.analytics(generated()) : sql.queries(),
        integer("clients", 1, MAX_CLIENTS, 1),
        stop,
        keys.get("statement_timeout")
            .positiveDuration()
            .orElse(
                type == WorkloadType.ANALYTICS
                    ? ANALYTICS_STATEMENT_TIMEOUT
                    : DEFAULT_STATEMENT_TIMEOUT),
        cache == Cache.COLD,
        sql.leftOut(),
        false);
  }

  private Job scripted() {

    StopCondition stop = stopCondition();
    Duration latencyLimit = keys.get("latency_limit").positiveDuration().orElse(null);
    int maxTries = integer("max_tries", 0, Integer.MAX_VALUE, 1);
    if (maxTries == 0 && latencyLimit == null && !(stop instanceof StopCondition.After)) {
      keys.get("max_tries").reject("unlimited tries (0) need a duration or a latency_limit");
    }
    if (!stop.timed() && keys.get("rate").isPresent()) {
      keys.get("rate").reject("a rate needs a duration or transactions");
    }
    return new Job.Scripted(
        type.tables == WorkloadType.Tables.NONE ? sql.scripts() : builtInScripts(),
        variables(),
        sql.protocol(),
        integer("clients", 1, MAX_CLIENTS, 1),
        stop,
        keys.searchesRate() ? null : keys.get("rate").number(0.001, MAX_RATE).orElse(null),
        maxTries,
        latencyLimit);
  }

  private List<Script> builtInScripts() {
    if (type == WorkloadType.ORDER_ENTRY) {
      return StandardWorkloads.orderEntry();
    }
    long selectedKeys = keysFor("selectivity", DEFAULT_SELECTIVITY);
    Map<String, Long> values =
        Map.of(
            "selected_keys",
            selectedKeys,
            "selected_rows",
            Math.max(1, rows() * selectedKeys / KEY_VALUES));
    return List.of(
        new Script(
            type.toString(), BuiltIns.text(type.toString(), values), 1, !type.alwaysTimed()));
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    if (type.tables == WorkloadType.Tables.PGBENCH || keys.get("scale").isPresent()) {
      variables.put("scale", String.valueOf(scale()));
    }
    if (type == WorkloadType.ORDER_ENTRY) {
      variables.put("warehouses", String.valueOf(Math.round(generated().size())));
      variables.put("clients", String.valueOf(integer("clients", 1, MAX_CLIENTS, 1)));
    }
    variables.putAll(sql.variables());
    return variables;
  }

  private StopCondition stopCondition() {
    Field duration = keys.get("duration");
    Field transactions = keys.get("transactions");
    if (transactions.isPresent()) {
      if (duration.isPresent()) {
        transactions.reject("give duration or transactions, not both");
      }
      return new StopCondition.Transactions(transactions.integer(1, Integer.MAX_VALUE).orElse(1L));
    }
    return duration.isPresent() || type.alwaysTimed()
        ? new StopCondition.After(duration.positiveDuration().orElse(DEFAULT_DURATION))
        : new StopCondition.Once();
  }

  private Metric metric(Job job) {
    Metric usual =
        !job.stop().timed()
            ? Metric.ELAPSED_MS
            : job.rate() == null ? Metric.TPS : Metric.LATENCY_P99_MS;
    Field field = keys.get("metric");
    Metric metric = field.choice(Metric.having(Metric.Trait.JUDGED)).orElse(usual);
    if (type == WorkloadType.LOAD && metric != Metric.ELAPSED_MS) {
      field.reject("a load workload is compared by elapsed_ms");
    }
    return metric;
  }

  /** How many values of the scan table's key make up a share of its rows. */
  private long keysFor(String key, double fallback) {
    long count = Math.round(keys.get(key).fraction().orElse(fallback) * KEY_VALUES);
    if (count == 0) {
      keys.get(key).expected("at least 0.01%");
    }
    return count;
  }

  private long rows() {
    return keys.get("rows").integer(1, Integer.MAX_VALUE).orElse(DEFAULT_ROWS);
  }

  private int scale() {
    return integer("scale", 1, MAX_SCALE, DEFAULT_SCALE);
  }

  private int integer(String key, int min, int max, int fallback) {
    return keys.get(key).integer(min, max).map(Long::intValue).orElse(fallback);
  }

  private static Optional<Slo> readSlo(Field field) {
    List<String> keys = Metric.having(Metric.Trait.LATENCY).stream().map(Metric::toString).toList();
    if (!field.isPresent() || !field.expectKeys(keys)) {
      return Optional.empty();
    }
    if (field.entries().isEmpty()) {
      field.reject("give a limit, such as latency_p99_ms: 20");
    }

    return Optional.of(
        new Slo(
            new TreeMap<>(field.namedEntries(limit -> limit.number(0.001, Integer.MAX_VALUE)))));
  }
}
