package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pgtrial.agent.dataset.DiskSpace;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class ExistingDataTest {
  private static final String BOTH = "variants: [{postgres: 17}, {postgres: 18}]\n";
  private static final String ONE = "variants: [{postgres: 18}]\n";

  @AutoClose private final TestTarget source = new TestTarget();
  @AutoClose private final TestHost host = new TestHost();

  /** Its superuser owns the data, and its configuration would run a program. */
  ExistingDataTest() throws Exception {
    source.psql(
        "CREATE ROLE trial SUPERUSER",
        "CREATE EXTENSION pg_buffercache",
        "CREATE TYPE mood AS ENUM ('fine')",
        "CREATE TABLE people (id serial PRIMARY KEY, mood mood)",
        "INSERT INTO people SELECT FROM generate_series(1, 5)",
        "CREATE FUNCTION secret() RETURNS text SECURITY DEFINER RETURN pg_read_file('PG_VERSION')",
        "ALTER SYSTEM SET shared_preload_libraries = missing");
    TestTarget.run(
        "%s -Fc -f %s '%s'"
            .formatted(
                source.cluster.installation().program("pg_dump"),
                host.folder.resolve("app.dump"),
                source.url("postgres")));
    TestTarget.run(source.stopCommand());
    Files.writeString(
        host.folder.resolve("plain.sql"), "SELECT 1;\n".repeat(100) + "SELECT nonsense;\n");
    host.config =
        """
        datasets:
          dump: {dump: app.dump, version: 2026-12-01}
          directory: {data_dir: '%s', database: postgres, version: 2}
          plain: {dump: plain.sql, version: 1}
          gone: {dump: gone.dump, version: 1}
        """
            .formatted(source.cluster.dataDirectory());
  }

  @ParameterizedTest
  @CsvSource({"dump, dump@2026-12-01+C, VALID", "directory, directory@2, UNSUPPORTED"})
  void workloadOwnsACopyOfTheDataAndNoMore(String dataset, String version, TrialStatus on17)
      throws IOException {
    byte[] control =
        Files.readAllBytes(source.cluster.dataDirectory().resolve("global/pg_control"));

    host.trials(
        BOTH
            + """
            workloads:
              - {name: own, type: sql, dataset: %1$s, query: "ALTER TABLE people ADD x int; INSERT INTO people DEFAULT VALUES; TABLE people"}
              - {name: more, type: sql, dataset: %1$s, query: SELECT secret()}
            """
                .formatted(dataset));

    assertThat(host.trial("own", "pg18").evidence())
        .extracting(it -> it.work().rows(), it -> it.data().dataset())
        .containsExactly(6L, version);
    assertThat(host.trial("own", "pg18").evidence().data().residentFraction()).isNotNull();
    assertThat(host.trial("own", "pg17").status()).isEqualTo(on17);
    assertThat(host.trial("more", "pg18").reason()).contains("permission denied");
    assertThat(source.cluster.dataDirectory().resolve("global/pg_control"))
        .hasBinaryContent(control);
  }

  @ParameterizedTest
  @CsvSource({
    "plain, line 101: ERROR",
    "gone, gone.dump is missing",
    "dumb, Did you mean \"dump\"?"
  })
  void unusableDatasetEndsTheRunWithTheCause(String dataset, String cause) {
    assertThat(
            host.run(ONE + "workloads: [{type: sql, dataset: " + dataset + ", query: SELECT 1}]")
                .reason())
        .contains(cause);
  }

  @Test
  void withoutResetEachTrialFindsWhatTheLastWroteButTheNextRunDoesNot() {
    String plan =
        "rounds: 2\n"
            + ONE
            + "workloads: [{type: sql, reset: never, setup: CREATE TABLE t AS SELECT 1, query: INSERT INTO t TABLE t}]";

    assertThat(host.trials(plan))
        .extracting(trial -> trial.evidence().work().rows())
        .containsExactly(1L, 2L);
    assertThat(host.trials(plan.replace("rounds: 2", "rounds: 1")))
        .singleElement()
        .satisfies(trial -> assertThat(trial.evidence().flags()).contains(Evidence.NOT_RESET))
        .extracting(trial -> trial.evidence().work().rows())
        .isEqualTo(1L);
  }

  @Test
  void withoutResetEachVariantAndWorkloadSeesOnlyItsOwnWrites() {
    String workload =
        "type: sql, cache: keep, reset: never, setup: CREATE TABLE t AS SELECT 1, query: INSERT INTO t TABLE t";

    host.trials(
        "rounds: 2\nvariants: [{postgres: 18, matrix: {work_mem: [1MB, 2MB]}}]\nworkloads: [{name: a, %1$s}, {name: b, %1$s}]"
            .formatted(workload));

    assertThat(host.ended())
        .hasSize(8)
        .allMatch(trial -> trial.end().evidence().work().rows() == trial.round());
  }

  @Test
  void badDatasetsFailTheirOwnTrialsAndTheOtherWorkloadsRun() {
    host.trials(
        BOTH
            + """
            workloads:
              - {name: missing, type: sql, dataset: gone, query: SELECT 1}
              - {name: wrong, type: sql, dataset: plain, query: SELECT 1}
              - {name: again, type: sql, dataset: plain, query: SELECT 2}
              - {name: newer, type: sql, setup: SELECT wal_write FROM pg_stat_wal, query: SELECT 1}
              - {name: fine, type: sql, cache: keep, query: SELECT 1}
            """);

    assertThat(host.ended())
        .hasSize(10)
        .allSatisfy(
            trial ->
                assertThat(trial.end().status())
                    .isEqualTo(
                        trial.workload().equals("fine") ? TrialStatus.VALID : TrialStatus.FAILED));
    assertThat(host.trial("missing", "pg18").reason()).contains("gone.dump is missing");
    assertThat(host.trial("again", "pg18").reason()).contains("workload again", "nonsense");
    assertThat(host.trial("newer", "pg17").reason()).contains("variant pg18", "wal_write");
  }

  @Test
  void datasetThatCannotFitIsNotBuilt() {
    assertThat(host.run(ONE + "workloads: [{type: tpcb, scale: 1000000}]").reason())
        .contains("not enough disk space", "needs about 14.3 TB");
  }

  @Test
  void buildThatOutgrowsTheDiskIsStopped() {
    CountDownLatch stopped = new CountDownLatch(1);

    assertThatThrownBy(
            () ->
                new DiskSpace(host.folder, Long.MAX_VALUE)
                    .watching(
                        stopped::countDown,
                        () -> {
                          await().until(() -> stopped.getCount() == 0);
                          throw new SQLException("terminating connection");
                        }))
        .hasMessageContainingAll("not enough disk space", "still growing");
  }

  @Test
  void cacheKeepsTheDatasetsUsedLastUpToItsLimit() throws IOException {
    String plan = ONE + "workloads: [{type: sql, setup: CREATE TABLE first (), query: SELECT 1}]";
    Path cache = host.folder.resolve("datasets");
    host.run("cache_limit: 0B", TestHost.assignment(plan, 1));
    assertThat(cache).isEmptyDirectory();
    host.trials(plan);
    List<String> earlier = List.of(cache.toFile().list());
    long limit = Folders.size(cache.resolve(earlier.getFirst()).resolve("data")) * 3 / 2;

    host.run(
        "cache_limit: " + limit + "B", TestHost.assignment(plan.replace("first", "second"), 1));

    assertThat(earlier).hasSize(2);
    assertThat(cache.toFile().list()).hasSize(1).doesNotContainAnyElementsOf(earlier);
    assertThat(Folders.size(cache)).isLessThanOrEqualTo(limit);
  }
}
