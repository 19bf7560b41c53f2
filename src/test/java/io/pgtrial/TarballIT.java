package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The release, unpacked away from the checkout. */
class TarballIT {
  @Test
  void runsFromAPathWithASpaceUnderATurkishLocale() throws IOException {
    try (Machine machine = Machine.withPostgres()) {
      String tarball =
          machine
              .execute(Machine.CHECKOUT.resolve("scripts/package").toString())
              .exits(0)
              .out()
              .strip();
      Path unpacked = Files.createDirectory(machine.folder.resolve("my tools"));
      machine
          .execute("tar", "xf", tarball, "--strip-components=1", "-C", unpacked.toString())
          .exits(0);
      machine.environment.remove("PGTRIAL_PROGRAMS");
      machine.environment.put("LC_ALL", "C");
      machine.environment.put(
          "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Duser.language=tr -Duser.country=TR");
      String pgtrial = unpacked.resolve("bin/pgtrial").toString();

      assertThat(tarball)
          .endsWith(
              machine.execute(pgtrial, "--version").exits(0).out().strip().replace(' ', '-')
                  + ".tar.gz");
      assertThat(
              machine
                  .execute(
                      "bash",
                      "-c",
                      "source \"$0\"; complete -p pgtrial",
                      unpacked.resolve("share/completion.bash").toString())
                  .exits(0)
                  .out())
          .contains("_complete_pgtrial");

      machine.execute(pgtrial, "init").exits(0);
      assertThat(machine.folder.resolve("plan.schema.json")).content().contains("pgtrial plan");
      assertThat(machine.execute(pgtrial, "validate", "plan.yaml").exits(0).out())
          .contains("pg18-io_uring");
      assertThat(
              machine
                  .execute(
                      "bash",
                      "-c",
                      "\"$0\" validate plan.yaml --inline --label team=$'caf\\303\\251'",
                      pgtrial)
                  .exits(0)
                  .json()
                  .at("/labels/team")
                  .asString())
          .isEqualTo("café");
      assertThat(machine.execute(pgtrial, "init").exits(2).err()).contains("plan.yaml is taken");

      String plan =
          machine.plan(
              "rounds: 2\nvariants: [{postgres: 17}, {postgres: 18}]\nworkloads: [{type: BITMAP-SCAN, rows: 20000}]");
      assertThat(machine.execute(pgtrial, "run", plan).exits(0).out())
          .contains("4 of 4 trials valid")
          .containsPattern("pg18 .* \\d+\\.\\d+x");
    }
  }
}
