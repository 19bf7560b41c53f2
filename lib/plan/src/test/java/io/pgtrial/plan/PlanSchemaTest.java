package io.pgtrial.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Cache;
import io.pgtrial.document.Documents;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.sql.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * The schema serves editors and the reader serves the product; they must describe the same plans.
 */
class PlanSchemaTest {
  private final JsonNode document =
      Json.MAPPER.readTree(Path.of("../../api-spec/plan.schema.json"));
  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(document);

  @Test
  void schemaAndReaderHaveTheSameKeys() {
    assertThat(keys("")).hasSameElementsAs(PlanReader.KEYS);
    assertThat(keys("/$defs/variant")).hasSameElementsAs(VariantReader.KEYS);
    assertThat(keys("/$defs/database")).hasSameElementsAs(DatabaseLocale.KEYS);
    assertThat(keys("/$defs/disk")).hasSameElementsAs(Disk.KEYS);
    assertThat(keys("/$defs/query")).hasSameElementsAs(QueryReader.KEYS);
    assertThat(keys("/$defs/variant/properties/during")).hasSameElementsAs(During.KEYS);
    assertThat(keys("/$defs/gate")).hasSameElementsAs(GateReader.KEYS);
    assertThat(keys("/$defs/workload/properties/left_out/items"))
        .hasSameElementsAs(QueryReader.LEFT_OUT_KEYS);
    assertThat(keys("/$defs/script")).hasSameElementsAs(SqlReader.SCRIPT_KEYS);
    assertThat(keys("/$defs/workload"))
        .hasSameElementsAs(
            Arrays.stream(WorkloadType.values()).flatMap(type -> type.keys().stream()).toList());
  }

  @Test
  void schemaAndReaderHaveTheSameWords() {
    Map.of(
            "/properties/evict", List.of(Eviction.values()),
            "/$defs/cache", List.of(Cache.values()),
            "/$defs/workload/properties/type", List.of(WorkloadType.values()),
            "/$defs/workload/properties/prepare", List.of(Prepare.values()),
            "/$defs/workload/properties/protocol", List.of(Protocol.values()),
            "/$defs/workload/properties/metric", Metric.having(Metric.Trait.JUDGED))
        .forEach(
            (pointer, words) ->
                assertThat(document.at(pointer + "/anyOf/0/enum"))
                    .isEqualTo(Json.MAPPER.valueToTree(words)));
  }

  @Test
  void schemaAcceptsEveryKeyAndEveryExample() throws IOException {
    assertThat(schema.validate(json(PlanTest.EVERY_KEY))).isEmpty();
    try (Stream<Path> files = Files.walk(Path.of("../../examples"))) {
      assertThat(
              files.filter(
                  file -> file.toString().endsWith(".yaml") && !file.endsWith("capacity.yaml")))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(schema.validate(json(Files.readString(file)))).isEmpty());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rounds: 4, round: 4",
    "rounds: 4, rounds: 0",
    "evict: system, evict: all",
    "duration: 30s, duration: 30",
    "margin: 2.5%, margin: 5"
  })
  void bothRefuseWhatIsWrong(String right, String wrong) {
    String plan = PlanTest.EVERY_KEY.replace(right, wrong);

    assertThat(schema.validate(json(plan))).isNotEmpty();
    assertThatThrownBy(() -> Plan.parse(plan)).isInstanceOf(InvalidDocument.class);
  }

  private Collection<String> keys(String pointer) {
    return document.at(pointer + "/properties").propertyNames();
  }

  private static JsonNode json(String yaml) {
    return Json.MAPPER.readTree(Documents.toJson(Documents.parse(yaml)));
  }
}
