package io.pgtrial.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the descriptions of the contract's records from their Javadoc. */
final class Javadocs {
  private static final Pattern PARAM = Pattern.compile("@param (\\w+) (.*?)(?=@param|$)");

  private Javadocs() {}

  static Optional<String> of(Class<?> type) {
    return comment(type)
        .map(text -> text.replaceFirst("(<p>|@param).*", ""))
        .map(Javadocs::markdown)
        .filter(text -> !text.isEmpty());
  }

  static Optional<String> of(Field component) {
    return comment(component.getDeclaringClass())
        .flatMap(
            text ->
                PARAM
                    .matcher(text)
                    .results()
                    .filter(param -> param.group(1).equals(component.getName()))
                    .findFirst())
        .map(
            param ->
                markdown(
                        Character.toUpperCase(param.group(2).charAt(0))
                            + param.group(2).substring(1))
                    .replaceFirst("\\.?$", "."));
  }

  private static Optional<String> comment(Class<?> type) {
    if (!type.getName().startsWith("io.pgtrial.")) {
      return Optional.empty();
    }
    try {
      String source =
          Files.readString(
              Path.of("src/main/java", type.getNestHost().getName().replace('.', '/') + ".java"));
      return Pattern.compile(
              "(?s)/\\*\\*((?:[^*]++|\\*(?!/))*+)\\*/\\s*public (?:record|enum) "
                  + type.getSimpleName()
                  + "\\b")
          .matcher(source)
          .results()
          .findFirst()
          .map(found -> found.group(1).replaceAll("(\\s*\n\\s*\\*?)+\\s*", " "));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A Java name in code font becomes the field's name in JSON. */
  private static String markdown(String javadoc) {
    return Pattern.compile("\\{@(?:code|link) +#?([^}]*)}")
        .matcher(javadoc.strip())
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    "`"
                        + (code.group(1).matches("[a-z]\\w*")
                            ? OpenApiTest.jsonName(code.group(1))
                            : code.group(1))
                        + "`"))
        .replaceAll("\\babsent\\b(?!, never)", "null")
        .replace("Absent", "Null");
  }
}
