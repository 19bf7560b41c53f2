package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Ending;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DashboardTest extends ServiceTestBase {
  @Test
  void everyQueryOfTheGrafanaDashboardRunsAsTheReader() {
    FakeAgent agent = agent("a");
    String run =
        submit(
            plan("gates: [{workload: scan, max_regression: 5%}]")
                .replace("name: scan\n", "name: " + pool + "\n"));
    agent.lease();
    for (int round = 1; round <= 3; round++) {
      agent.sendRound(round, 100, 200 + round);
    }
    agent.end(Ending.COMPLETED);
    awaitReport(run);
    JsonNode dashboard = Json.MAPPER.readTree(Path.of("../deploy/grafana/pgtrial.json"));

    Map<Integer, Integer> rows = new HashMap<>();
    for (JsonNode panel : dashboard.get("panels")) {
      String sql =
          panel
              .at("/targets/0/rawSql")
              .asString()
              .replace("${plan:sqlstring}", "'" + pool + "'")
              .replaceAll("\\$__timeFilter\\(([\\w.]+)\\)", "$1 > now() - interval '1 day'");
      rows.put(panel.get("id").asInt(), asReader(sql).size());
    }

    assertThat(rows).hasSize(7).containsAllEntriesOf(Map.of(1, 2, 2, 1, 3, 1, 4, 0, 5, 1));
    assertThat(asReader(dashboard.at("/templating/list/1/query").asString())).contains(pool);
  }
}
