package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.postgres.TestPostgres;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** OldestVersionTest covers the agent's part in every build, and GatesTest the service's. */
@Tag("soak")
class UpgradedConfIT {
  @Test
  void confThatOnlyTheOldVersionStartsWithIsReportedAsBroken() throws Exception {
    try (Machine machine = Machine.withPostgres()) {
      Files.writeString(
          machine.folder.resolve("plan.yaml"),
          """
          name: upgrade
          rounds: 1
          postgresql_conf: old_snapshot_threshold = 60
          variants: [{name: old, postgres: old}, {postgres: 18}]
          workloads: [{name: app, type: queries, queries: [{name: one, text: SELECT 1}]}]
          gates: [{workload: app, answers: same}]
          """);

      String old = "old=" + TestPostgres.installation("13").prefix();

      assertThat(machine.start("run", "plan.yaml", "--installation", old).exits(1).out())
          .contains("- Broken: postgresql.conf on pg18.", "old_snapshot_threshold");
    }
  }
}
