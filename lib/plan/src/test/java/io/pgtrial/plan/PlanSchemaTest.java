package io.pgtrial.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.pgtrial.api.Json;
import io.pgtrial.document.Documents;
import io.pgtrial.document.InvalidDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;

/**
 * The schema serves editors and the reader serves the product; they must describe the same plans.
 */
class PlanSchemaTest {
  private final JsonNode document =
      Json.MAPPER.readTree(Path.of("../../api-spec/plan.schema.json"));
  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(document);

  @Test
  void publishedSchemaFollowsFromTheKeys() throws IOException {
    String derived =
        Json.MAPPER
                .writer()
                .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .with(
                    new DefaultPrettyPrinter(
                        Separators.createDefaultInstance()
                            .withObjectNameValueSpacing(Separators.Spacing.AFTER)))
                .writeValueAsString(PlanKeys.schema())
            + "\n";
    Files.writeString(Path.of("target/plan.schema.json"), derived);
    assertThat(Path.of("../../api-spec/plan.schema.json"))
        .as("the schema, which should be a copy of lib/plan/target/plan.schema.json")
        .hasContent(derived);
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

  private static JsonNode json(String yaml) {
    return Json.MAPPER.readTree(Documents.toJson(Documents.parse(yaml)));
  }
}
