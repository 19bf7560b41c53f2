package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithheldValuesTest {
  private static final String CAPTURED = "{name: q, text: \"SELECT 'a', $1\", values: [b, c]}";
  private static final String WITHHELD = "{name: q, text: \"SELECT '?', $1\", values: withheld}";

  @TempDir private Path folder;

  @Test
  void agentRunsTheCapturedTextAndValues() throws IOException {
    assertThat(fillIn(WITHHELD, ", values: captured.yaml").job())
        .isEqualTo(scenario(CAPTURED).job());
  }

  @Test
  void placeholdersAreNeverRunInPlaceOfValues() {
    assertThatThrownBy(() -> fillIn(WITHHELD, "")).hasMessageContaining("withholds its values");
    assertThatThrownBy(() -> fillIn(WITHHELD, ", values: gone.yaml"))
        .hasMessageContaining("gone.yaml");
    assertThatThrownBy(() -> fillIn(WITHHELD.replace("$1", "md5($1)"), ", values: captured.yaml"))
        .hasMessageContaining("has no values for q");
  }

  private Scenario fillIn(String query, String moreKeys) throws IOException {
    Files.writeString(folder.resolve("captured.yaml"), plan(CAPTURED));
    AgentConfig config =
        AgentConfig.parse("datasets: {app: {dump: app.dump" + moreKeys + "}}", folder, false);
    return WithheldValues.fillIn(scenario(query), config.datasets());
  }

  private static Scenario scenario(String query) {
    return Plan.parse(plan(query)).scenarios().getFirst();
  }

  private static String plan(String query) {
    return "name: p\nvariants: [{postgres: 18}]\nworkloads: [{name: w, type: queries, dataset: app, queries: [%s]}]"
        .formatted(query);
  }
}
