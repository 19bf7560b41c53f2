package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.emulation.Disks;
import io.pgtrial.agent.linux.Cpus;
import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.TrialLimits;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.disk.BlockDevice;
import io.pgtrial.disk.Emulator;
import io.pgtrial.postgres.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Disks need root. Without it, a test that needs one checks the refusal, and is then reported as
 * not run.
 */
@Tag("slow")
class EmulationTest {
  private static final boolean HAS_DISKS =
      new UnixSystem().getUid() == 0
          && Files.isWritable(Path.of("/dev/fuse"))
          && Files.exists(Path.of("/dev/loop-control"));

  private static final String NEEDS_ROOT = "an emulated disk needs root, FUSE and loop devices";

  private static final String COLD_LOOKUPS =
      """
      workloads:
        - name: w
          type: sql
          cache: cold
          setup: CREATE TABLE t AS SELECT i, repeat('x', 900) AS pad FROM generate_series(1, 16000) i; CREATE INDEX ON t (i)
          query: SELECT count(pad) FROM generate_series(1, 200) g, LATERAL (SELECT pad FROM t WHERE i = g * 7919 % 16000 LIMIT 1) found
      """;

  private static final TestHost host = new TestHost();

  @AfterAll
  static void removeTheHost() throws IOException {
    host.close();
  }

  @AfterEach
  void nothingIsLeft() throws IOException {
    host.config = "";
    host.onEachSample = () -> {};
    assertThat(host.processesLeft()).isEmpty();
    assertThat(mounts()).isEmpty();
  }

  @Test
  void eachVariantGetsItsOwnDiskAndTheEvidenceSaysSo() {
    host.config = "disks: {slow: {like: gp3, latency: 5ms, read_ahead: 0kB}}";
    host.trials(
        "variants: [{name: real, postgres: 18}, {name: slow, postgres: 18, disk: slow}]\n"
            + COLD_LOOKUPS);

    assertThat(host.trial("w", "real").evidence().hardware().emulated()).isNull();
    assertThat(host.trial("w", "real").evidence().hardware().disk()).isNull();
    TrialEnd slow = host.trial("w", "slow");
    if (!HAS_DISKS) {
      assertThat(slow.status()).isEqualTo(TrialStatus.UNSUPPORTED);
      assertThat(slow.reason()).contains("needs root");
      abort(NEEDS_ROOT);
    }
    assertThat(slow.status()).as(slow.reason()).isEqualTo(TrialStatus.VALID);
    assertThat(slow.evidence().hardware().emulated()).isEqualTo("slow");
    assertThat(slow.evidence().hardware().disk().asked())
        .isEqualTo(new TrialDisk.Speed(5, 5, 3000L, 125L << 20));
    assertThat(slow.evidence().hardware().disk().readAhead()).isZero();
    // The host can only add to the 200 reads of 5 ms.
    assertThat(slow.metrics().get(Metric.ELAPSED_MS).orElseThrow()).isGreaterThan(200 * 4.0);
    assertThat(slow.metrics().get(Metric.DEVICE_AWAIT_MS).orElseThrow()).isGreaterThan(4);
  }

  @Test
  void aCommitWaitsForTheWriteLatencyOfItsVariant() {
    host.trials(
        """
        variants:
          - {name: fast, postgres: 18, disk: 2ms}
          - {name: slow, postgres: 18, disk: {latency: 2ms, write_latency: 10ms}, cpus: 1}
        workloads:
          - {name: w, type: sql, setup: CREATE TABLE t (i int), query: INSERT INTO t VALUES (1), duration: 400ms, reset: never}
        """);
    if (!HAS_DISKS) {
      assertThat(host.trial("w", "slow").status()).isEqualTo(TrialStatus.UNSUPPORTED);
      abort(NEEDS_ROOT);
    }
    TrialEnd slow = host.trial("w", "slow");

    assertThat(slow.evidence().hardware().emulated()).isEqualTo("2ms-write10ms+1cpu");
    assertThat(slow.metrics().get(Metric.LATENCY_P50_MS).orElseThrow()).isGreaterThan(8);
    assertThat(host.trial("w", "fast").metrics().get(Metric.LATENCY_P50_MS).orElseThrow())
        .isGreaterThan(1.5)
        .isLessThan(slow.metrics().get(Metric.LATENCY_P50_MS).orElseThrow());
  }

  @Test
  void theServerRunsOnItsCpusAndTheDriverOnTheOthers() {
    List<String> seen = new CopyOnWriteArrayList<>();
    host.onEachSample =
        () ->
            ProcessHandle.current()
                .descendants()
                .filter(
                    process -> process.info().command().orElse("").matches(".*/(postgres|java)"))
                .forEach(
                    process ->
                        Procfs.read("/proc/" + process.pid() + "/status")
                            .ifPresent(
                                status ->
                                    seen.add(
                                        status.replaceFirst(
                                            "(?s)Name:\\s+(\\w+).*Cpus_allowed_list:\\s+(\\d+).*",
                                            "$1 $2"))));
    TrialLimits limits =
        host.trials(
                "variants: [{name: v, postgres: 18, cpus: 1}]\nworkloads: [{name: w, type: sql, query: SELECT 1, duration: 1200ms}]")
            .getFirst()
            .evidence()
            .hardware()
            .limits();

    List<Integer> all = Cpus.available().numbers();
    assertThat(limits)
        .isEqualTo(new TrialLimits(all.subList(0, 1), all.subList(1, all.size()), null));
    assertThat(seen)
        .containsOnly(
            "postgres " + all.getFirst(),
            "java " + all.stream().skip(1).min(Integer::compare).orElse(all.getFirst()));
  }

  @Test
  void whatTheHostCannotBeIsUnsupportedWithItsRemedy() {
    host.config =
        "cgroup: '%s'\ndisk_command: 'echo a password is required; exit 1'".formatted(host.folder);
    host.trials(
        """
        variants:
          - {name: large, postgres: 18, cpus: 4096}
          - {name: small, postgres: 18, memory: 128MB}
          - {name: cloud, postgres: 18, disk: gp3}
        workloads: [{name: w, type: sql, query: SELECT 1}]
        """);

    assertThat(host.ended()).allMatch(trial -> trial.end().status() == TrialStatus.UNSUPPORTED);
    assertThat(host.trial("w", "large").reason()).startsWith("it asks for 4096 CPUs");
    assertThat(host.trial("w", "small").reason())
        .contains("is not a cgroup v2 group", "Delegate=yes");
    assertThat(host.trial("w", "cloud").reason()).contains("a password is required", "needs root");
  }

  @Test
  void aDiskThatTheHostCannotDeliverIsUnsupported() {
    TrialEnd end =
        host.trials(
                "variants: [{name: v, postgres: 18, disk: {latency: 2ms, iops: 100000000}}]\nworkloads: [{name: w, type: sql, query: SELECT 1}]")
            .getFirst();

    assertThat(end.status()).isEqualTo(TrialStatus.UNSUPPORTED);
    assertThat(end.reason()).contains(HAS_DISKS ? "instead of 100000000 IOPS" : "needs root");
    assumeTrue(HAS_DISKS, NEEDS_ROOT);
  }

  @Test
  void anUnknownDiskEndsTheRunBeforeAnythingIsBuilt() {
    assertThat(
            host.run("disk: gp4\nvariants: [{name: v, postgres: 18}]\nworkloads: [{type: tpcb}]")
                .reason())
        .contains("no disk named \"gp4\"", "gp3");
    assertThat(host.activities).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "EmulatorMain, the disk emulator was killed",
    "config_file=, its postmaster was killed by signal 9"
  })
  void aKillFailsTheTrialWithItsCauseAndLeavesNothing(String victim, String cause) {
    host.onEachSample =
        () ->
            ProcessHandle.current()
                .children()
                .filter(process -> process.info().commandLine().orElse("").contains(victim))
                .forEach(ProcessHandle::destroyForcibly);
    TrialEnd end =
        host.trials(
                """
          variants: [{name: v, postgres: 18, disk: 5ms}]
          workloads:
            - {name: w, type: sql, setup: CREATE TABLE t (i int), query: INSERT INTO t VALUES (1), clients: 4, duration: 60s}
          """)
            .getFirst();

    assertThat(end.status()).isEqualTo(HAS_DISKS ? TrialStatus.FAILED : TrialStatus.UNSUPPORTED);
    assertThat(end.reason()).contains(HAS_DISKS ? cause : "needs root");
    assumeTrue(HAS_DISKS, NEEDS_ROOT);
  }

  @Test
  void whatAKilledEmulatorLeftIsRemovedWhenTheAgentStarts() throws Exception {
    Disks disks = new Disks(AgentConfig.DEFAULTS.emulation(), host.folder);
    if (HAS_DISKS) {
      Emulator emulator =
          new Emulator(Emulator.ownCommand(Folders.create(host.folder.resolve("disks"))));
      Path device = BlockDevice.under(emulator.folder()).orElseThrow().folder();
      ProcessHandle process = ProcessHandle.of(emulator.pid()).orElseThrow();
      process.destroyForcibly();
      process.onExit().join();
      assertThat(mounts()).hasSize(1);

      disks.removeLeftovers();

      await()
          .untilAsserted(
              () ->
                  assertThat(Procfs.read(device + "/loop/backing_file").orElse(""))
                      .doesNotContain("served")
                      .isNotEqualTo("/\n"));
    } else {
      disks.removeLeftovers();
      abort(NEEDS_ROOT);
    }
    assertThat(mounts()).isEmpty();
  }

  private static List<String> mounts() throws IOException {
    return Files.readAllLines(Path.of("/proc/mounts")).stream()
        .filter(line -> line.contains(host.folder.toString()))
        .toList();
  }
}
