package io.pgtrial.service.notes;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.node.ObjectNode;

class DatabaseNotesTest {
  @Test
  void queryThatProductionWouldCompileIsNotedWithHowToGetAJit() {
    assertThat(DatabaseNotes.on(List.of(trial("conda-forge"))))
        .singleElement()
        .asString()
        .contains("JIT compilation was not tested", "compiled a statement, but", "--installation");
    assertThat(DatabaseNotes.on(List.of(trial(Evidence.TARGET + "green")))).isEmpty();
  }

  private static Trial trial(String source) {
    ObjectNode json = Json.MAPPER.createObjectNode().put("workload", "app").put("variant", "pg18");
    json.withObject("/evidence").put("source", source);
    json.withArray("/evidence/flags").add(Evidence.NOT_COMPILED);
    return Json.MAPPER
        .readerFor(Trial.class)
        .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
        .readValue(json);
  }
}
