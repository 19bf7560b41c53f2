package io.pgtrial.cli.capture;

import io.pgtrial.api.plan.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The executions of one normalised statement: how many there were, how long they took, and a sample
 * of them.
 */
final class Shape {
  private static final int SAMPLES = 5;
  private static final Pattern TABLE =
      Pattern.compile(
          "(?<!extract \\( \\w{1,20} )\\b(?:from|into|update|call) (?:only )?(?:\\S+ \\. )?\"?(\\w{1,40})");

  final String stem;
  long calls;
  double millis;

  /** Samples are kept as text, which takes a tenth of the memory of their parsed form. */
  private final List<String> samples = new ArrayList<>();

  private final SplittableRandom random = new SplittableRandom(1);

  Shape(String verb, String shape) {
    Matcher table = TABLE.matcher(shape);
    stem = verb + (table.find() ? "-" + table.group(1) : "");
  }

  /**
   * Offers the call that has just been counted to a reservoir sample. Returns by how many
   * characters the sample grew.
   */
  int offer(Supplier<Optional<String>> execution) {
    long place = samples.size() < SAMPLES ? samples.size() : random.nextLong(calls);
    Optional<String> text =
        place < SAMPLES
            ? execution.get().filter(sample -> !samples.contains(sample))
            : Optional.empty();
    if (text.isEmpty()) {
      return 0;
    }
    int replaced = place < samples.size() ? samples.remove((int) place).length() : 0;
    samples.add(text.get());
    return text.get().length() - replaced;
  }

  boolean hasSample() {
    return !samples.isEmpty();
  }

  /**
   * The values that differ between the samples become parameters. Samples whose syntax differs from
   * the first, as a longer list does, are left out.
   */
  Query toQuery(String name) {
    List<List<Statement.Part>> all = samples.stream().map(Shape::parts).toList();
    List<Statement.Part> first = all.getFirst();
    List<List<Statement.Part>> alike =
        all.stream()
            .filter(
                other ->
                    other.size() == first.size()
                        && IntStream.range(0, first.size())
                            .allMatch(index -> fits(first.get(index), other.get(index))))
            .toList();
    StringBuilder text = new StringBuilder();
    List<List<@Nullable String>> values =
        alike.stream().<List<@Nullable String>>map(_ -> new ArrayList<>()).toList();
    for (int index = 0; index < first.size(); index++) {
      int position = index;
      List<Statement.Part> column = alike.stream().map(sample -> sample.get(position)).toList();
      if (column.stream().distinct().count() == 1
          || column.stream().noneMatch(Statement.Part::varies)) {
        text.append(first.get(index).text());
      } else {
        for (int row = 0; row < alike.size(); row++) {
          values.get(row).add(value(column.get(row)));
        }
        text.append(
                text.isEmpty() || !Character.isLetterOrDigit(text.charAt(text.length() - 1))
                    ? "$"
                    : " $")
            .append(values.getFirst().size())
            .append(cast(column));
      }
    }
    return new Query(name, text.toString(), values.stream().distinct().toList(), (double) calls);
  }

  private static List<Statement.Part> parts(String sample) {
    List<Statement.Part> parts = new ArrayList<>();
    for (Statement statement : Statement.allIn(sample)) {
      if (!parts.isEmpty()) {
        parts.add(new Statement.Part(Statement.Kind.SYNTAX, "; "));
      }
      // SET takes no cast, so its numbers are quoted.
      boolean isSet = statement.tokens().getFirst().equals("set");
      statement
          .parts()
          .forEach(
              part ->
                  parts.add(
                      isSet && part.kind() == Statement.Kind.NUMBER
                          ? new Statement.Part(Statement.Kind.TEXT, "'" + part.text() + "'")
                          : part));
    }
    return parts;
  }

  private static boolean fits(Statement.Part one, Statement.Part other) {
    return (one.varies() && one.kind() == other.kind())
        || one.text().equals(other.text())
        || (isNull(one) && other.kind() == Statement.Kind.TEXT)
        || (isNull(other) && one.kind() == Statement.Kind.TEXT);
  }

  private static boolean isNull(Statement.Part part) {
    return part.text().equals("NULL");
  }

  private static @Nullable String value(Statement.Part part) {
    return isNull(part)
        ? null
        : part.kind() == Statement.Kind.TEXT
            ? part.text().substring(1, part.text().length() - 1).replace("''", "'")
            : part.text();
  }

  /** A value is sent as quoted text, so a number gets the type that it had as a literal. */
  private static String cast(List<Statement.Part> column) {
    if (column.getFirst().kind() != Statement.Kind.NUMBER) {
      return "";
    }
    if (!column.stream().allMatch(part -> part.text().matches("\\d{1,18}"))) {
      return "::numeric";
    }
    return column.stream().allMatch(part -> Long.parseLong(part.text()) <= Integer.MAX_VALUE)
        ? "::int"
        : "::bigint";
  }
}
