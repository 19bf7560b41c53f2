package io.pgtrial.plan;

import io.pgtrial.document.Field;
import java.util.regex.Pattern;

/** Reads a value that the CLI may have filled in from a file. */
final class InlineText {
  private static final Pattern FILE_NAME = Pattern.compile("(?i)\\S{1,200}\\.(sql|conf)");

  private InlineText() {}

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
