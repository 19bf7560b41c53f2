package io.pgtrial.plan;

import io.pgtrial.api.Words;
import io.pgtrial.api.run.Cache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The kinds of workload. The SQL of a built-in one is in the resource folder {@code workloads}. */
public enum WorkloadType {
  SEQ_SCAN(Tables.SCAN, "rows"),
  BITMAP_SCAN(Tables.SCAN, "rows selectivity"),
  INDEX_SCAN(Tables.SCAN, "rows selectivity"),
  VACUUM(Tables.SCAN, "rows dead_fraction"),
  LOAD(Tables.NONE, "scale"),
  SQL(Tables.NONE, "query"),
  TPCB(Tables.PGBENCH, "scale"),
  SIMPLE_UPDATE(Tables.PGBENCH, "scale"),
  SELECT_ONLY(Tables.PGBENCH, "scale"),
  SCRIPT(Tables.NONE, "scripts variables scale"),
  QUERIES(Tables.NONE, "queries left_out statement_timeout clients duration warmup reset"),
  ORDER_ENTRY(Tables.GENERATED, "warehouses"),
  ANALYTICS(Tables.GENERATED, "scale_factor statement_timeout clients duration warmup");

  /** The built-in tables that a workload starts from. */
  enum Tables {
    NONE,
    SCAN,
    PGBENCH,
    GENERATED
  }

  private static final List<String> COMMON_KEYS =
      List.of(
          "name",
          "type",
          "setup",
          "prepare",
          "cache",
          "executions",
          "metric",
          "timeout",
          "rounds",
          "interleave",
          "database",
          "extensions",
          "role",
          "disk",
          "transport");
  private static final List<String> CLIENT_KEYS =
      List.of(
          "clients",
          "duration",
          "transactions",
          "warmup",
          "protocol",
          "rate",
          "slo",
          "latency_limit",
          "max_tries",
          "max_failures");

  final Tables tables;
  private final String ownKeys;

  WorkloadType(Tables tables, String ownKeys) {
    this.tables = tables;
    this.ownKeys = ownKeys;
  }

  /** The keys that a workload of this type accepts. */
  public List<String> keys() {
    List<String> keys = new ArrayList<>(COMMON_KEYS);
    keys.addAll(List.of(ownKeys.split(" ", -1)));
    if (tables != Tables.SCAN && tables != Tables.GENERATED) {
      keys.add("dataset");
    }
    if (runsQueries()) {
      keys.remove("executions");
    } else if (!usesUpDataset()) {
      keys.add("reset");
      keys.addAll(CLIENT_KEYS);
    }
    return keys;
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

  /** Whether a workload of this type has a {@link Job.Queries} job. */
  public boolean runsQueries() {
    return this == QUERIES || this == ANALYTICS;
  }

  boolean alwaysTimed() {
    return tables == Tables.PGBENCH || this == SCRIPT || this == ORDER_ENTRY;
  }

  Cache defaultCache() {
    return alwaysTimed() || runsQueries() ? Cache.WARM : this == LOAD ? Cache.KEEP : Cache.COLD;
  }

  @Override
  public String toString() {
    return Words.of(this).replace('_', '-');
  }
}
