package io.pgtrial.plan;

import static io.pgtrial.plan.WorkloadKeys.CACHE;
import static io.pgtrial.plan.WorkloadKeys.COMMON;
import static io.pgtrial.plan.WorkloadKeys.DATASET;
import static io.pgtrial.plan.WorkloadKeys.DURATION;
import static io.pgtrial.plan.WorkloadKeys.EXECUTIONS;
import static io.pgtrial.plan.WorkloadKeys.RESET;

import io.pgtrial.api.Words;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.Values;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * What a workload's {@code type} can be: its keys, its built-in tables and its job. The SQL of a
 * built-in one is in the resource folder {@code workloads}.
 */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes a type's keys or functions.
public enum WorkloadType {
  SEQ_SCAN(single(Tables.ROWS), Tables::scan, Jobs::scan),
  BITMAP_SCAN(single(Tables.ROWS, Tables.SELECTIVITY), Tables::scan, Jobs::scan),
  INDEX_SCAN(single(Tables.ROWS, Tables.SELECTIVITY), Tables::scan, Jobs::scan),
  VACUUM(
      COMMON.with(CACHE.orElse("cold"), EXECUTIONS, Tables.ROWS, Tables.DEAD_FRACTION),
      Tables::withDeadRows,
      Jobs::scan),
  LOAD(
      COMMON.with(CACHE.orElse("keep"), EXECUTIONS, DATASET, Tables.SCALE.orElse(10)),
      _ -> Tables.NONE,
      (_, values) -> new Job.Load(values.get(Tables.SCALE))),
  SQL(single(DATASET, ScriptReader.QUERY), _ -> Tables.NONE, (_, values) -> Jobs.sql(values)),
  TPCB(timed(DATASET, Tables.SCALE.orElse(10)), Tables::pgbench, Jobs::pgbench),
  SIMPLE_UPDATE(TPCB.keys, Tables::pgbench, Jobs::pgbench),
  SELECT_ONLY(TPCB.keys, Tables::pgbench, Jobs::pgbench),
  SCRIPT(
      timed(DATASET, Tables.SCALE, ScriptReader.SCRIPTS, ScriptReader.VARIABLES),
      Tables::pgbench,
      (_, values) -> Jobs.script(values)),
  QUERIES(
      Queries.KEYS.with(DATASET, RESET, QueryReader.QUERIES, QueryReader.LEFT_OUT),
      _ -> Tables.NONE,
      (_, values) -> Jobs.queries(values)),
  REPLAY(LoggedStatements.KEYS, _ -> Tables.NONE, (_, values) -> LoggedStatements.job(values)),
  ORDER_ENTRY(timed(Tables.WAREHOUSES), Tables::orderEntry, (_, values) -> Jobs.orderEntry(values)),
  ANALYTICS(
      Queries.KEYS.with(Queries.TIMEOUT.orElse("10m"), Tables.SCALE_FACTOR),
      Tables::analytics,
      (_, values) -> Jobs.analytics(values));

  final Keys keys;
  final Function<Values, Tables> tables;
  private final BiFunction<WorkloadType, Values, Job> job;

  WorkloadType(
      Keys keys, Function<Values, Tables> tables, BiFunction<WorkloadType, Values, Job> job) {
    this.keys = keys;
    this.tables = tables;
    this.job = job;
  }

  Job job(Values values) {
    return job.apply(this, values);
  }

  /** Whether a second execution on the same data would measure something else. */
  public boolean usesUpDataset() {
    return this == VACUUM || this == LOAD;
  }

  /** The node that the query plan must hold for the workload to be what its type says. */
  public Optional<String> planNode() {
    return Optional.ofNullable(
        Map.of(SEQ_SCAN, "Seq Scan", BITMAP_SCAN, "Bitmap Heap Scan", INDEX_SCAN, "Index Scan")
            .get(this));
  }

  @Override
  public String toString() {
    return Words.of(this).replace('_', '-');
  }

  /** The keys of one statement, which by default is executed once and cold. */
  private static Keys single(Key<?>... own) {
    return Scripts.KEYS.with(CACHE.orElse("cold")).with(own);
  }

  private static Keys timed(Key<?>... own) {
    return Scripts.KEYS.with(DURATION.orElse("10s")).with(own);
  }
}
