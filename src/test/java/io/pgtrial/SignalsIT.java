package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SignalsIT {
  /** Busy on the CPU, so that a backend would not notice that its postmaster had gone. */
  private static final String ENDLESS =
      "variants: [{postgres: 18}]\nworkloads: [{type: sql, query: 'DO $$ BEGIN LOOP END LOOP; END $$'}]";

  @Test
  void neitherCtrlCNorKillLeavesAProcessOrARunBehind() throws Exception {
    try (Machine machine = Machine.withPostgres()) {
      Machine.Command killed = startEndlessRun(machine);
      killed.signal("KILL").exits(137);
      machine.awaitNoProcess();

      // It would never start if the killed command's run were resumed.
      Machine.Command interrupted = startEndlessRun(machine);
      assertThat(
              machine
                  .start("runs")
                  .exits(0)
                  .out()
                  .lines()
                  .skip(1)
                  .map(line -> line.split(" +", -1)[2]))
          .containsExactly("running", "cancelled");
      interrupted.signal("INT").exits(4);

      assertThat(machine.processes()).isEmpty();
      assertThat(interrupted.out()).contains("test: cancelled");
    }
  }

  /** In every build, SuspendedServerTest kills the JVM of a server. */
  @Tag("soak")
  @Test
  void killingEveryJvmAtOnceStillStopsPostgres() throws Exception {
    try (Machine machine = Machine.withPostgres()) {
      startEndlessRun(machine);

      List<ProcessHandle> jvms =
          machine.processes().stream()
              .filter(process -> process.info().command().orElse("").endsWith("/java"))
              .toList();
      jvms.forEach(ProcessHandle::destroyForcibly);

      assertThat(jvms).hasSize(4);
      machine.awaitNoProcess();
    }
  }

  private static Machine.Command startEndlessRun(Machine machine) throws IOException {
    Machine.Command run = machine.start("run", machine.plan(ENDLESS));
    String id = run.awaitOutput("Run (\\S+)");
    await()
        .atMost(Machine.PATIENCE)
        .until(
            () ->
                !machine
                    .query(
                        "select 1 from samples join trials using (trial_id) where run_id = '"
                            + id
                            + "'")
                    .isEmpty());
    return run;
  }
}
