package io.pgtrial.cli;

import static java.util.Comparator.comparing;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the files of a glob in the order in which their migration tool would apply them. */
final class MigrationOrder {
  private static final Pattern FLYWAY = Pattern.compile("(?:([VBU])(\\d+(?:[._]\\d+)*)|R)__.*");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int NUMBER_WIDTH = 32;

  /** Flyway's kinds of file, in the order in which they run. */
  private enum Kind {
    BEFORE,
    BASELINE,
    VERSIONED,
    REPEATABLE,
    OTHER,
    UNDO
  }

  /** Versions compare as text. A repeatable file has its name as one, and the rest have none. */
  private record Migration(Path file, Kind kind, String version) {
    static Migration of(Path file) {
      String name = file.getFileName().toString();
      Matcher parts = FLYWAY.matcher(name);
      if (!parts.matches()) {
        return new Migration(file, name.startsWith("before") ? Kind.BEFORE : Kind.OTHER, "");
      }
      return switch (parts.group(1)) {
        case null -> new Migration(file, Kind.REPEATABLE, name);
        case "B" -> new Migration(file, Kind.BASELINE, comparable(parts.group(2)));
        case "U" -> new Migration(file, Kind.UNDO, comparable(parts.group(2)));
        default -> new Migration(file, Kind.VERSIONED, comparable(parts.group(2)));
      };
    }

    private static String comparable(String version) {
      return withNumbersPadded(version.replace('_', '.').replaceFirst("(\\.0+)+$", ""));
    }
  }

  private MigrationOrder() {}

  /**
   * Flyway's files go by version, whatever their folders, and without those that a new database
   * does not get. Others go by their paths, with numbers by value.
   */
  static List<Path> of(List<Path> files) {
    List<Migration> all =
        files.stream()
            .sorted(
                comparing((Path file) -> withNumbersPadded(file.toString()))
                    .thenComparing(Comparator.naturalOrder()))
            .map(Migration::of)
            .toList();
    if (all.stream()
        .noneMatch(each -> each.kind() == Kind.VERSIONED || each.kind() == Kind.BASELINE)) {
      return all.stream().map(Migration::file).toList();
    }
    String baseline =
        all.stream()
            .filter(each -> each.kind() == Kind.BASELINE)
            .map(Migration::version)
            .max(Comparator.naturalOrder())
            .orElse("");
    return all.stream()
        .filter(
            each ->
                switch (each.kind()) {
                  case BASELINE -> each.version().equals(baseline);
                  case VERSIONED -> each.version().compareTo(baseline) > 0;
                  case UNDO -> false;
                  case BEFORE, REPEATABLE, OTHER -> true;
                })
        .sorted(comparing(Migration::kind).thenComparing(Migration::version))
        .map(Migration::file)
        .toList();
  }

  private static String withNumbersPadded(String text) {
    return DIGITS
        .matcher(text)
        .replaceAll(
            number ->
                "0".repeat(Math.max(0, NUMBER_WIDTH - number.group().length())) + number.group());
  }
}
