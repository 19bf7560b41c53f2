package io.pgtrial.service.notes;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.node.ObjectNode;

class DatabaseNotesTest {
  @Test
  void queryThatProductionWouldCompileIsNamedWithHowToGetAJit() {
    assertThat(DatabaseNotes.on(List.of(trial("conda-forge"))))
        .singleElement()
        .asString()
        .contains("JIT compilation was not tested", "compiled report, but", "--installation");
    assertThat(DatabaseNotes.on(List.of(trial(Evidence.TARGET + "green")))).isEmpty();
  }

  private static Trial trial(String source) {
    ObjectNode json = Json.MAPPER.createObjectNode().put("workload", "app").put("variant", "pg18");
    json.withObject("/evidence").put("source", source);
    json.withArray("/scripts").addObject().put("name", "lookup").putObject("query");
    json.withArray("/scripts")
        .addObject()
        .put("name", "report")
        .putObject("query")
        .put("query_plan", PlanText.NOT_COMPILED + "\nResult");
    return Json.MAPPER
        .readerFor(Trial.class)
        .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
        .readValue(json);
  }
}
