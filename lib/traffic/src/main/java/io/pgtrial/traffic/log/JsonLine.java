package io.pgtrial.traffic.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Json;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.ObjectReader;

/**
 * A line of JSON. It is either an entry, as jsonlog and CloudNativePG write them, or a wrapper
 * around a line of text, as Docker, journald and Cloud SQL do.
 *
 * @param fields are those of all nested objects, as far as the line could be read
 */
record JsonLine(Line line, Map<String, String> fields, boolean isWhole) {
  static final ObjectReader READER =
      Json.MAPPER.reader().with(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS);

  static JsonLine of(Line line) {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser json = READER.createParser(line.text())) {
      json.nextToken();
      readFields(json, fields);
      return new JsonLine(line, fields, true);
    } catch (JacksonException _) {
      return new JsonLine(line, fields, false);
    }
  }

  /** Reads the fields of the object that the parser has just entered. */
  static Map<String, String> fields(JsonParser json) {
    Map<String, String> fields = new HashMap<>();
    readFields(json, fields);
    return fields;
  }

  /** Returns the entry, or null if the line is none or is damaged. */
  @Nullable Entry entry() {
    boolean isTooLong = !isWhole && line.text().length() >= Line.MAX_KEPT;
    if (!fields.containsKey("error_severity") || !(isWhole || isTooLong)) {
      return null;
    }
    long micros = Times.micros(first("log_time", "timestamp"));
    return new Entry(
        new Entry.Sender(
            first("session_id", "pid", "process_id"),
            first("user", "user_name"),
            first("dbname", "database_name"),
            first("backend_type")),
        micros == 0 ? line.micros() : micros,
        line.number(),
        first("error_severity"),
        first("state_code", "sql_state_code"),
        first("ps", "command_tag"),
        new Entry.Texts(
            fields.getOrDefault("message", isTooLong ? "statement: " : ""),
            first("detail"),
            first("context"),
            first("statement", "query")),
        isTooLong ? Flaw.TOO_LONG : null);
  }

  /** Returns the text that the line wraps, or null. */
  @Nullable String payload() {
    for (String name : new String[] {"log", "MESSAGE", "textPayload", "message"}) {
      if (fields.containsKey(name)) {
        return fields.get(name);
      }
    }
    return null;
  }

  /** Whether the payload, unless it ends a line, goes on in the writer's next one. */
  boolean isSplit(int shortestPiece) {
    return first("log").length() >= shortestPiece
        || first("CONTAINER_PARTIAL_MESSAGE").equals("true")
        || first("_LINE_BREAK").equals("line-max");
  }

  /** Names the payload's source, and is never empty. */
  String writer() {
    return first("CONTAINER_NAME", "pod_name", "database_id", "_HOSTNAME")
        + ":"
        + first("stream")
        + process();
  }

  String process() {
    return first("SYSLOG_PID", "_PID");
  }

  long micros() {
    String journal = first("__REALTIME_TIMESTAMP");
    try {
      return journal.isEmpty() ? Times.micros(first("time", "timestamp")) : Long.parseLong(journal);
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  private String first(String... names) {
    for (String name : names) {
      String value = fields.get(name);
      if (value != null) {
        return value;
      }
    }
    return "";
  }

  private static void readFields(JsonParser json, Map<String, String> fields) {
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      JsonToken value = json.nextToken();
      if (value == JsonToken.START_OBJECT) {
        readFields(json, fields);
      } else if (value == JsonToken.START_ARRAY) {
        fields.put(name, textOfBytes(json));
      } else if (value != JsonToken.VALUE_NULL) {
        fields.put(name, json.getString());
      }
    }
  }

  /**
   * journald gives a message that has control characters, or is not UTF-8, as an array of bytes.
   */
  private static String textOfBytes(JsonParser json) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (JsonToken token = json.nextToken();
        token != null && token != JsonToken.END_ARRAY;
        token = json.nextToken()) {
      if (token == JsonToken.VALUE_NUMBER_INT) {
        bytes.write(json.getIntValue());
      }
      json.skipChildren();
    }
    return bytes.toString(UTF_8).replace('\uFFFD', Lines.NOT_UTF_8);
  }
}
