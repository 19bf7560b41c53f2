package io.pgtrial.document;

import io.pgtrial.api.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;

/** Builds nodes from JSON's tokens. */
final class JsonReader {
  private final JsonParser parser;
  private final Bounds bounds = new Bounds();

  private JsonReader(JsonParser parser) {
    this.parser = parser;
  }

  /**
   * Parses a JSON object. The result is empty if the text looks more like YAML than like broken
   * JSON.
   */
  static Optional<Node> read(String text) {
    if (!text.stripLeading().startsWith("{")) {
      return Optional.empty();
    }
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      return Optional.of(new JsonReader(parser).onlyDocument());
    } catch (JacksonException notJson) {
      if (notJson instanceof StreamReadException && text.matches("(?s)\\s*\\{\\s*\".*")) {
        // Jackson's message goes on to name a parser feature to enable, which no user can do.
        String cause = notJson.getOriginalMessage().replaceFirst(": enable `.*", "");
        throw new InvalidDocument(notJson.getLocation().getLineNr(), "not valid JSON: " + cause);
      }
      return Optional.empty();
    }
  }

  private Node onlyDocument() {
    parser.nextToken();
    Node root = value(1, 0);
    if (parser.nextToken() != null) {
      throw new InvalidDocument(line(), "there is more text after the closing brace");
    }
    return root;
  }

  private Node value(int line, int depth) {
    bounds.countValue(depth, line);
    JsonToken token = parser.currentToken();
    return switch (token) {
      case START_OBJECT -> mapping(line, depth);
      case START_ARRAY -> sequence(line, depth);
      case VALUE_NULL -> new Node.Null(line);
      default -> new Node.Scalar(parser.getString(), token == JsonToken.VALUE_STRING, line);
    };
  }

  private Node mapping(int line, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      int keyLine = line();
      parser.nextToken();
      Documents.putOnce(entries, key, value(keyLine, depth + 1));
    }
    return new Node.Mapping(entries, line);
  }

  private Node sequence(int line, int depth) {
    List<Node> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(line(), depth + 1));
    }
    return new Node.Sequence(items, line);
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }
}
