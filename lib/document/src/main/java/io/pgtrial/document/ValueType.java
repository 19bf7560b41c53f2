package io.pgtrial.document;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A type of value that a key can have: how it is read, and the JSON Schema that describes it to an
 * editor. Any scalar may be a {@code ${param}}, so the schemas admit that too.
 *
 * @param reader records an error and gives an empty result for a wrong value
 */
public record ValueType<T>(Function<Field, Optional<T>> reader, Map<String, Object> schema) {
  private static final String PARAM = "\\$\\{";
  private static final List<String> SCALAR = List.of("string", "number", "boolean");

  public static final ValueType<String> TEXT = new ValueType<>(Field::text, Map.of("type", SCALAR));
  public static final ValueType<String> NAME =
      new ValueType<>(
          Field::name, Map.of("type", SCALAR, "minLength", 1, "maxLength", Field.MAX_NAME_LENGTH));
  public static final ValueType<List<String>> NAMES = NAME.oneOrMany();
  public static final ValueType<Map<String, String>> TEXTS = TEXT.byName();
  public static final ValueType<Duration> DURATION =
      scalar(
          field ->
              field.parse(
                  "a duration with its unit, such as 500ms, 30s, 5m or 2h", Durations::parse),
          "string",
          "( *[0-9.]+ *[A-Za-z]+)+");
  public static final ValueType<Duration> POSITIVE_DURATION =
      DURATION.only(Duration::isPositive, "a duration above zero");
  public static final ValueType<Long> SIZE =
      new ValueType<>(
          field -> field.parse("a size with its unit, such as 500MB or 20GB", Sizes::parse),
          Map.of("type", "string"));
  public static final ValueType<Double> FRACTION = share(100);

  public static ValueType<Long> wholeNumber(long min, long max) {
    return scalar(
            field -> field.integer(min, max), List.of("integer", "string"), "[+-]?[0-9][0-9_.eE+]*")
        .where("minimum", min)
        .where("maximum", max);
  }

  public static ValueType<Integer> integer(int min, int max) {
    return wholeNumber(min, max).map(Long::intValue);
  }

  public static ValueType<Double> number(double min, long max) {
    return scalar(
            field -> field.number(min, max), List.of("number", "string"), "[0-9.][0-9_.eE+-]*")
        .where("minimum", min);
  }

  public static ValueType<Double> share(int maxPercent) {
    return scalar(
            field -> field.share(0, maxPercent),
            List.of("number", "string"),
            "[0-9.][0-9.eE-]* ?%?")
        .where("minimum", 0)
        .where("maximum", 1);
  }

  public static <T> ValueType<T> choice(List<T> options) {
    return anyOf(
        field -> field.choice(options),
        Map.of("enum", options),
        Map.of("type", "string", "pattern", PARAM));
  }

  /** A mapping with these keys, from which the function makes one value. */
  public static <T> ValueType<T> mapping(Keys keys, Function<Given, T> value) {
    return keys.type().map(value);
  }

  /** A value that may be written in any of these forms. */
  public static <T> ValueType<T> anyOf(Function<Field, Optional<T>> reader, Map<?, ?>... forms) {
    return new ValueType<>(reader, Map.of("anyOf", List.of(forms)));
  }

  /** Reads a value. The result is empty for one that is absent or wrong. */
  public Optional<T> read(Field field) {
    return field.isPresent() ? reader.apply(field) : Optional.empty();
  }

  /** Returns the type of the same form, read in another way. */
  public <U> ValueType<U> readBy(Function<Field, Optional<U>> other) {
    return new ValueType<>(other, schema);
  }

  /**
   * Returns the type of the same form for a key whose value is read later, once other keys are
   * known.
   */
  public ValueType<T> readLater() {
    return readBy(_ -> Optional.empty());
  }

  public <U> ValueType<U> map(Function<T, U> change) {
    return readBy(field -> reader.apply(field).map(change));
  }

  /**
   * Returns this type with a further rule, and with what a value that breaks it should have been.
   */
  public ValueType<T> only(Predicate<T> rule, String expectation) {
    return readBy(
        field -> {
          Optional<T> value = reader.apply(field);
          value.filter(rule.negate()).ifPresent(_ -> field.expected(expectation));
          return value.filter(rule);
        });
  }

  /** Returns this type with a further keyword in its schema. */
  public ValueType<T> where(String keyword, Object value) {
    Map<String, Object> more = new HashMap<>(schema);
    more.put(keyword, value);
    return new ValueType<>(reader, more);
  }

  public ValueType<List<T>> list() {
    return new ValueType<>(
        field -> Optional.of(readAll(field.items())),
        Map.of("type", "array", "minItems", 1, "items", schema));
  }

  /** A list, or a lone value that stands for a list of one. */
  public ValueType<List<T>> oneOrMany() {
    return anyOf(field -> Optional.of(readAll(field.oneOrMany())), schema, list().schema);
  }

  /** A mapping from names to values of this type. */
  public ValueType<Map<String, T>> byName() {
    return new ValueType<>(
        field -> Optional.of(field.namedEntries(this::read)),
        Map.of("type", "object", "additionalProperties", schema));
  }

  /**
   * Limits a list, and refuses a longer one before reading it. The message has a place for the
   * limit.
   */
  public ValueType<T> atMost(int items, String message) {
    return where("maxItems", items)
        .readBy(
            field -> {
              if (field.node() instanceof Node.Sequence list && list.items().size() > items) {
                field.reject(message.formatted(items));
                return Optional.empty();
              }
              return reader.apply(field);
            });
  }

  private List<T> readAll(List<Field> items) {
    return items.stream().flatMap(item -> read(item.required()).stream()).toList();
  }

  private static <T> ValueType<T> scalar(
      Function<Field, Optional<T>> reader, Object type, String pattern) {
    return new ValueType<>(reader, Map.of("type", type, "pattern", "^" + pattern + "$|" + PARAM));
  }
}
