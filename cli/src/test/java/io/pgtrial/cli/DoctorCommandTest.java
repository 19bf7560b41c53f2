package io.pgtrial.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.agent.Host;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DoctorCommandTest {
  @Test
  void remedyIsNotRepeatedForTheNextFinding() {
    Host host =
        new Host(
            "lab",
            Map.of(),
            new Host.Hardware("Linux", "6.12", "a CPU", 2, 1L << 30, "vda", "ext4"),
            List.of(),
            List.of(),
            List.of(),
            List.of(
                Finding.warning("dataset shop on 17", "17.10", "Not kept: tablespaces."),
                Finding.warning("dataset shop on 18", "18.6", "Not kept: tablespaces."),
                Finding.ok("dataset blog on 17", "17.10"),
                Finding.warning("dataset blog on 18", "18.6", "Not kept: tablespaces.")),
            null,
            null);

    assertThat(
            ServiceCommands.describe(host)
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("->")))
        .containsExactly("-> Not kept: tablespaces.", "-> As above.", "-> Not kept: tablespaces.");
  }
}
