package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.TEXT;
import static io.pgtrial.document.ValueType.anyOf;

import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a value that the CLI may have filled in from a file. */
final class InlineText {
  private static final Pattern FILE_NAME = Pattern.compile("(?i)\\S{1,200}\\.(sql|conf)");
  private static final String PATH_OR_GLOB =
      "Relative to the plan; in a setup, also a glob. Only the CLI reads files.";

  /** A text, or {@code {file: PATH}} until the CLI has filled it in. */
  static final ValueType<String> TYPE =
      anyOf(
          field -> Optional.of(of(field)),
          Map.of("type", "string"),
          new Keys().with(Key.of("file", TEXT, PATH_OR_GLOB, REQUIRED)).schema());

  /** The file from which the CLI fills in the {@code text} of a script or a query. */
  static final Key<String> FILE =
      Key.of("file", TEXT.readLater(), "Relative to the plan. Only the CLI reads files.");

  private InlineText() {}

  /** Returns the type of a list of scripts or queries, each with a text or a file. */
  static ValueType<List<Given>> listOf(Keys keys) {
    return keys.type().where("oneOf", Keys.each(Stream.of("text", "file"))).list();
  }

  /** Reads the text of a script or a query. */
  static String ofItem(Given item) {
    return of(item.has(FILE) ? item.mapping() : item.mapping().get("text"));
  }

  /** A value that still names a file is an error, and gives an empty text. */
  static String of(Field field) {
    if (field.get("file").isPresent()) {
      field
          .get("file")
          .reject(
              "the service reads no files. Submit with `pgtrial run`, which sends their text, or send what `pgtrial validate PLAN --inline` prints");
      return "";
    }
    String text = field.required().text().orElse("");
    if (FILE_NAME.matcher(text).matches() && !text.contains("=")) {
      field.reject("this is a file's name, not its text. Did you mean {file: " + text + "}?");
    }
    return text;
  }
}
