package io.pgtrial.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Converts between text and {@link Node}s. */
public final class Documents {

  private static final Pattern JSON_LITERAL = Pattern.compile("true|false|0|-?[1-9]\\d{0,17}");

  private Documents() {}

  /**
   * Reads and {@link #decode decodes} a file. Reading stops as soon as the file is past the size
   * limit.
   */
  public static String read(InputStream file) throws IOException {
    byte[] bytes = file.readNBytes(Bounds.MAX_BYTES + 1);
    if (bytes.length > Bounds.MAX_BYTES) {
      throw new InvalidDocument(
          Node.NO_LINE, "the file has more than " + (Bounds.MAX_BYTES >> 20) + " MiB");
    }
    return decode(bytes);
  }

  public static String read(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      return read(content);
    }
  }

  /** Returns a text that is part of the program. */
  public static String resource(String name) {
    try {
      return IOUtils.resourceToString(name, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Decodes UTF-8, or the UTF-16 or UTF-32 that a byte order mark announces. Every line of the
   * result ends in LF.
   */
  public static String decode(byte[] bytes) {
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      return withLineFeeds(reader.readAllAsString());
    } catch (IOException _) {
      throw new InvalidDocument(
          Node.NO_LINE, "the text is not valid UTF-8; save it as UTF-8 (in Excel, as CSV UTF-8)");
    }
  }

  /** Parses JSON or YAML. JSON has its own parser because YAML forbids indenting with tabs. */
  public static Node parse(String text) {
    return JsonReader.read(text).orElseGet(() -> YamlReader.read(text));
  }

  /** Writes JSON that {@link #parse} reads back as the same values. */
  public static String toJson(Node node) {
    return Json.pretty(toPlainValue(node));
  }

  /** Rewrites a JSON document as YAML, which is easier to edit. Any other text stays as it is. */
  public static String toYaml(String text) {
    DumpSettings blocks =
        DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).setSplitLines(false).build();
    return JsonReader.read(text)
        .map(
            node ->
                new Dump(blocks).dumpToString(Json.MAPPER.readValue(toJson(node), Object.class)))
        .orElse(text);
  }

  /** A lone CR ends a line only in a file that has no LF. Elsewhere it may be part of a value. */
  private static String withLineFeeds(String text) {
    return text.contains("\n") ? text.replace("\r\n", "\n") : text.replace('\r', '\n');
  }

  static void putOnce(Map<String, Node> entries, String key, Node value) {
    Node earlier = entries.putIfAbsent(key, value);
    if (earlier != null) {
      throw new InvalidDocument(
          value.line(),
          "the key \"%s\" is repeated; it is also on line %s"
              .formatted(Field.shorten(key), earlier.line()));
    }
  }

  private static @Nullable Object toPlainValue(Node node) {
    return switch (node) {
      case Node.Null _ -> null;
      case Node.Scalar(String text, boolean quoted, _) ->
          !quoted && JSON_LITERAL.matcher(text).matches() ? Json.MAPPER.readTree(text) : text;
      case Node.Sequence list ->
          list.items().stream().<@Nullable Object>map(Documents::toPlainValue).toList();
      case Node.Mapping(Map<String, Node> entries, _) -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        entries.forEach((key, value) -> map.put(key, toPlainValue(value)));
        yield map;
      }
    };
  }
}
