package io.pgtrial.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.api.Json;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DocumentsTest {
  @Test
  void anchorsAndMergeKeysAreResolved() {
    assertThat(json("a: &shared {x: 1, y: 2}\nb: {<<: *shared, y: 3}"))
        .isEqualTo(json("{a: {x: 1, y: 2}, b: {x: 1, y: 3}}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void byteOrderMarkNamesTheEncoding(String encoding) {
    assertThat(Documents.decode("\uFEFFname: é".getBytes(Charset.forName(encoding))))
        .isEqualTo("name: é");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n", "\r"})
  void linesEndAlikeFromEverySystem(String end) {
    assertThat(Documents.decode(("a" + end + "b" + end).getBytes(StandardCharsets.UTF_8)))
        .isEqualTo("a\nb\n");
  }

  @Test
  void textInAnotherEncodingIsRefusedNotMangled() {
    assertThatThrownBy(() -> Documents.decode("name: é".getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("not valid UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: 1~b: 2~a: 3       | line 3: the key "a" is repeated; it is also on line 1
          {"a": 1,~"a": 2}     | line 2: the key "a" is repeated
          {"a": 1,~"b" 2}      | line 2: not valid JSON
          a: 1~ b: 2           | line 2: not valid YAML
          a: {b: ${c}}         | quote a param
          a: 1~---~a: 2        | a second document
          a: &x [*x]           | has no anchor before it
          a:\u00A01~b: 2       | no-break space
          a: {b: 1,000}         | "1,000" is ambiguous
          a: {b: 2,5%, c: 1}   | "2,5%" is ambiguous
          a: [1,000]           | "1,000" is ambiguous
          a: [500, 1,500]      | "1,500" is ambiguous
          """)
  void brokenDocumentNamesItsLine(String lines, String message) {
    assertThatThrownBy(() -> Documents.parse(lines.replace('~', '\n')))
        .isInstanceOf(InvalidDocument.class)
        .hasMessageContaining(message);
  }

  @Test
  void listWithoutSpacesIsStillAList() {
    assertThat(json("[8,100,1000]")).isEqualTo(json("[8, 100, 1000]"));
    assertThat(json("{a: 1,17: 2}")).isEqualTo(json("{a: 1, 17: 2}"));
  }

  @Test
  void aliasesAndNestingAreBounded() {
    String bomb =
        IntStream.range(1, 30)
            .mapToObj(n -> "a%s: &a%s [*a%s, *a%s]".formatted(n, n, n - 1, n - 1))
            .collect(joining("\n", "a0: &a0 x\n", ""));

    assertThatThrownBy(() -> Documents.parse(bomb)).hasMessageContaining("more than 200000 values");
    assertThatThrownBy(() -> Documents.parse("[".repeat(5000)))
        .hasMessageContaining("nested more than");
  }

  @ParameterizedTest
  @CsvSource({
    "500ms, PT0.5S",
    "30 s, PT30S",
    "2min, PT2M",
    "1h30m, PT1H30M",
    "1.5H, PT1H30M",
    "30,",
    "5 weeks,",
    "2 Minutes, PT2M",
    "'1,5 s', PT1.5S",
    "1_500ms, PT1.5S",
    "'1,500ms',",
    "-1s,",
    "1sx,"
  })
  void durationNeedsAUnit(String text, Duration expected) {
    assertThat(Durations.parse(text)).isEqualTo(Optional.ofNullable(expected));
  }

  private static JsonNode json(String text) {
    return Json.MAPPER.readTree(Documents.toJson(Documents.parse(text)));
  }
}
