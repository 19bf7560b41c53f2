package io.pgtrial.api.document;

import io.pgtrial.api.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;

/** Converts between text and {@link Node}s. */
public final class Documents {
  static final int MAX_DEPTH = 32;

  private static final Pattern JSON_LITERAL = Pattern.compile("true|false|0|-?[1-9]\\d{0,17}");

  private Documents() {}

  /** Decodes UTF-8, or the UTF-16 or UTF-32 that a byte order mark announces. */
  public static String decode(byte[] bytes) {
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      return reader.readAllAsString();
    } catch (IOException _) {
      throw new InvalidDocument(Node.NO_LINE, "the text is not valid UTF-8; save it as UTF-8");
    }
  }

  /** Parses JSON or YAML. JSON has its own parser because YAML forbids indenting with tabs. */
  public static Node parse(String text) {
    if (!text.stripLeading().startsWith("{")) {
      return YamlReader.read(text);
    }
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      parser.nextToken();
      Node root = readJson(parser, 1, 0);
      if (parser.nextToken() != null) {
        throw new InvalidDocument(lineOf(parser), "there is more text after the closing brace");
      }
      return root;
    } catch (JacksonException notJson) {
      if (notJson instanceof StreamReadException && text.matches("(?s)\\s*\\{\\s*\".*")) {
        // Jackson goes on to name a feature of its own to enable, which no user can.
        String cause = notJson.getOriginalMessage().replaceFirst(": enable `.*", "");
        throw new InvalidDocument(notJson.getLocation().getLineNr(), "not valid JSON: " + cause);
      }
      return YamlReader.read(text);
    }
  }

  /** JSON that {@link #parse} reads back as the same values. */
  public static String toJson(Node node) {
    return Json.pretty(toPlainValue(node));
  }

  static void putOnce(Map<String, Node> entries, String key, Node value) {
    Node earlier = entries.putIfAbsent(key, value);
    if (earlier != null) {
      throw new InvalidDocument(
          value.line(),
          "the key \"%s\" is repeated; it is also on line %s".formatted(key, earlier.line()));
    }
  }

  static void checkDepth(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new InvalidDocument(line, "values are nested more than " + MAX_DEPTH + " deep");
    }
  }

  private static Node readJson(JsonParser parser, int line, int depth) {
    checkDepth(depth, line);
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, Node> entries = new LinkedHashMap<>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        String key = parser.currentName();
        int keyLine = lineOf(parser);
        parser.nextToken();
        putOnce(entries, key, readJson(parser, keyLine, depth + 1));
      }
      return new Node.Mapping(entries, line);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(readJson(parser, lineOf(parser), depth + 1));
      }
      return new Node.Sequence(items, line);
    }
    return token == JsonToken.VALUE_NULL
        ? new Node.Null(line)
        : new Node.Scalar(parser.getString(), token == JsonToken.VALUE_STRING, line);
  }

  private static int lineOf(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }

  private static @Nullable Object toPlainValue(Node node) {
    return switch (node) {
      case Node.Null _ -> null;
      case Node.Scalar(String text, boolean quoted, _) ->
          !quoted && JSON_LITERAL.matcher(text).matches() ? Json.MAPPER.readTree(text) : text;
      case Node.Sequence(List<Node> items, _) -> {
        List<@Nullable Object> list = new ArrayList<>();
        items.forEach(item -> list.add(toPlainValue(item)));
        yield list;
      }
      case Node.Mapping(Map<String, Node> entries, _) -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        entries.forEach((key, value) -> map.put(key, toPlainValue(value)));
        yield map;
      }
    };
  }
}
