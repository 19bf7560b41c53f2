package io.pgtrial.traffic;

import io.pgtrial.plan.Query;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The executions of one normalised statement: how many there were, how long they took, and a sample
 * of them.
 */
final class Shape {
  private static final int SAMPLES = 5;

  private record Sample(String text, String location) {}

  final String key;
  long calls;
  double millis;

  /** Samples are kept as text, which takes a tenth of the memory of their parsed form. */
  private final List<Sample> samples = new ArrayList<>();

  private final SplittableRandom random = new SplittableRandom(1);
  private boolean hasSucceeded;

  Shape(String key) {
    this.key = key;
  }

  /**
   * Offers the call that has just been counted to a reservoir sample. One that failed is sampled
   * only for as long as none has succeeded. Returns by how many characters the sample grew.
   */
  int offer(String location, boolean failed, Supplier<Optional<String>> execution) {
    if (failed && hasSucceeded) {
      return 0;
    }
    int dropped = 0;
    if (!failed && !hasSucceeded) {
      dropped = samples.stream().mapToInt(sample -> sample.text().length()).sum();
      samples.clear();
      hasSucceeded = true;
    }
    return offer(location, execution) - dropped;
  }

  private int offer(String location, Supplier<Optional<String>> execution) {
    long place = samples.size() < SAMPLES ? samples.size() : random.nextLong(calls);
    Optional<String> text =
        place < SAMPLES
            ? execution
                .get()
                .filter(offered -> samples.stream().noneMatch(kept -> kept.text().equals(offered)))
            : Optional.empty();
    if (text.isEmpty()) {
      return 0;
    }
    int replaced = place < samples.size() ? samples.remove((int) place).text().length() : 0;
    samples.add(new Sample(text.get(), location));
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
    List<Statement.Part> first = parts(samples.getFirst());
    List<Sample> used = samples.stream().filter(sample -> fits(first, parts(sample))).toList();
    List<List<Statement.Part>> alike = used.stream().map(Shape::parts).toList();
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
        text.append(endsInAName(text) ? " $" : "$")
            .append(values.getFirst().size())
            .append(cast(column.getFirst()));
      }
    }
    Map<List<@Nullable String>, String> locations = new LinkedHashMap<>();
    for (int row = 0; row < used.size(); row++) {
      locations.putIfAbsent(values.get(row), used.get(row).location());
    }
    return new Query(
        name,
        text.toString(),
        List.copyOf(locations.keySet()),
        (double) calls,
        List.copyOf(locations.values()));
  }

  private static List<Statement.Part> parts(Sample sample) {
    List<Statement.Part> parts = new ArrayList<>();
    for (Statement statement : Statement.allIn(sample.text())) {
      if (!parts.isEmpty()) {
        parts.add(new Statement.Part(Statement.Kind.SYNTAX, "; "));
      }
      // SET takes no cast, so its numbers are quoted.
      boolean isSet = statement.tokens().getFirst().equals("set");
      Syntax.fix(statement)
          .forEach(
              part ->
                  parts.add(
                      isSet && part.kind() == Statement.Kind.NUMBER
                          ? new Statement.Part(Statement.Kind.TEXT, "'" + part.text() + "'")
                          : part));
    }
    return parts;
  }

  private static boolean fits(List<Statement.Part> one, List<Statement.Part> other) {
    return one.size() == other.size()
        && IntStream.range(0, one.size()).allMatch(index -> fits(one.get(index), other.get(index)));
  }

  private static boolean fits(Statement.Part one, Statement.Part other) {
    return (one.varies() && one.kind() == other.kind() && cast(one).equals(cast(other)))
        || one.equals(other)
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
  private static String cast(Statement.Part value) {
    if (value.kind() != Statement.Kind.NUMBER) {
      return "";
    }
    int bits =
        value.text().matches("\\d{1,19}") ? new BigInteger(value.text()).bitLength() : Long.SIZE;
    return bits < Integer.SIZE ? "::int" : bits < Long.SIZE ? "::bigint" : "::numeric";
  }

  private static boolean endsInAName(StringBuilder text) {
    char last = text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
    return Character.isLetterOrDigit(last) || last == '_' || last == '$' || last > 0x7f;
  }
}
