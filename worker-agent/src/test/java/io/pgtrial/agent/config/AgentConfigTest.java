package io.pgtrial.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.launch.ConfigAdditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentConfigTest {
  @TempDir private Path home;

  @Test
  void withoutAFileItInstallsAndAllowsNothingMore() throws IOException {
    assertThat(load(null, Map.of())).isEqualTo(AgentConfig.DEFAULTS);
  }

  @Test
  void pathsAreRelativeToTheFileAndTheCommandLineWins() throws IOException {
    Path file =
        Files.writeString(
            home.resolve("lab.yaml"),
            "labels: {env: lab, disk: ssd}\ndata_dir: data\ninstallations: {17.10: /opt/pg}\n");

    AgentConfig config = load(file, Map.of("env", "ci"));

    assertThat(config.labels()).isEqualTo(Map.of("env", "ci", "disk", "ssd"));
    assertThat(config.dataDirectory()).isEqualTo(home.resolve("data"));
    assertThat(config.installations()).isEqualTo(Map.of("17.10", Path.of("/opt/pg")));
    assertThat(config.mayInstall()).isFalse();
  }

  @Test
  void faultyTargetIsNamedWithoutItsPassword() {
    assertThatThrownBy(
            () ->
                AgentConfig.parse(
                    "targets: {a: {url: 'postgresql://u:50%zz@h/d', stop: x}, b: {url: 'postgresql://u:hun/ter@h/d'}}\nmin_free: 5",
                    home, false))
        .hasMessageContainingAll(
            "targets.a.url",
            "targets.a.start",
            "targets.a.include_file",
            "targets.b.url",
            "such as 500MB")
        .hasMessageNotContainingAny("zz", "hun");
  }

  @Test
  void mistakesAreAllNamed() throws IOException {
    Files.writeString(home.resolve("agent.yaml"), "lables: {}\ninstall: maybe\n");

    assertThatThrownBy(() -> load(null, Map.of()))
        .hasMessageContainingAll("agent.yaml", "Did you mean \"labels\"?", "install (line 2)");
  }

  private AgentConfig load(Path file, Map<String, String> labels) throws IOException {
    return AgentConfig.load(home, Objects.toString(file, null))
        .overriddenBy(null, labels, ConfigAdditions.NONE);
  }
}
