package io.pgtrial.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A timed workload on two variants of PostgreSQL 18, which is run both whole and sliced.
 *
 * @param workload its keys, in YAML's flow style
 * @param baseline the settings of one variant, in the same style
 * @param changed the settings of the other
 */
record Experiment(String name, String workload, String baseline, String changed) {
  static final String TPCB = "type: tpcb, scale: 4, clients: 4, warmup: 500ms, duration: 2s";
  static final String SELECT_ONLY = TPCB.replace("tpcb", "select-only");

  /** Autovacuum analyses this table a second after the start, and never finishes with its index. */
  private static final String BESIDE_A_BUSY_LOOP =
      """
      type: script, clients: 4, warmup: 1500ms, duration: 2s, prepare: none,
      scripts: [{text: "SELECT count(*) FROM generate_series(1, 200)"}],
      setup: "CREATE FUNCTION spin(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS
        'BEGIN WHILE pg_backend_pid() NOT IN (SELECT pid FROM pg_stat_activity WHERE backend_type = ''client backend'')
        LOOP END LOOP; RETURN n; END';
        CREATE TABLE bait AS SELECT generate_series(1, 1000) AS n; CREATE INDEX ON bait (spin(n))"
      """;

  /** The tables are in the page cache, and each is too large for shared buffers. */
  private static final String CACHED_SCANS =
      """
      type: script, clients: 4, protocol: prepared, warmup: 500ms, duration: 2s,
      scripts: [{text: "SELECT count(*) FROM wide WHERE part = :client_id"}],
      setup: "CREATE TABLE wide (part int, filler char(1500)) PARTITION BY LIST (part);
        CREATE TABLE wide_0 PARTITION OF wide FOR VALUES IN (0); CREATE TABLE wide_1 PARTITION OF wide FOR VALUES IN (1);
        CREATE TABLE wide_2 PARTITION OF wide FOR VALUES IN (2); CREATE TABLE wide_3 PARTITION OF wide FOR VALUES IN (3);
        INSERT INTO wide SELECT n % 4, '' FROM generate_series(1, 20000) AS n"
      """;

  private static final String SMALL_CACHE =
      "shared_buffers: 4MB, max_parallel_workers_per_gather: 0, ";

  static final List<Experiment> UNCHANGED =
      List.of(
          new Experiment("TPC-B", TPCB, "", ""),
          new Experiment("select-only", SELECT_ONLY, "", ""));

  static final List<Experiment> PLANTED =
      List.of(
          new Experiment("synchronous_commit off", TPCB, "", "synchronous_commit: off"),
          new Experiment(
              "tiny shared_buffers",
              "type: sql, cache: warm, clients: 4, protocol: prepared, warmup: 500ms, duration: 2s, query: SELECT count(*) FROM wide, setup: \"CREATE TABLE wide AS SELECT ''::char(1500) FROM generate_series(1, 1000)\"",
              "io_method: sync",
              "io_method: sync, shared_buffers: 512kB"),
          new Experiment(
              "frequent checkpoints", TPCB, "", "max_wal_size: 32MB, min_wal_size: 32MB"),
          new Experiment(
              "a busy background process",
              BESIDE_A_BUSY_LOOP,
              "autovacuum: off",
              "autovacuum_naptime: 1s"),
          new Experiment(
              "io_method on concurrent cached scans",
              CACHED_SCANS,
              SMALL_CACHE + "io_method: sync",
              SMALL_CACHE + "io_method: worker"));

  /**
   * Each workload is named after one of the {@code interleaves}, and they run in this order in
   * every round.
   */
  String plan(int rounds, List<String> interleaves) {
    String keys = workload.replace('\n', ' ');
    String workloads =
        interleaves.stream()
            .map(each -> "{name: %1$s, interleave: %1$s, %2$s}".formatted(each, keys))
            .collect(joining(", "));
    return "{name: sharpness, rounds: %s, variants: [{name: %s, postgres: 18, settings: {%s}}, {name: %s, postgres: 18, settings: {%s}}], workloads: [%s]}"
        .formatted(
            rounds, PairedRounds.BASELINE, baseline, PairedRounds.CHANGED, changed, workloads);
  }
}
