package io.pgtrial.document;

import io.pgtrial.api.client.InputError;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a document, which may be empty. Asking for the wrong type records an error and gives
 * an empty result, so a reader can go on and the user gets every error at once.
 */
public final class Field {
  private static final int MAX_QUOTED_LENGTH = 60;
  static final int MAX_NAME_LENGTH = 200;

  /** The field's path is computed lazily, since only an error needs it. */
  private final Supplier<String> place;

  private final @Nullable Node node;
  private final int line;
  private final Errors errors;

  /** The keys that {@link #get} has been asked for. */
  private final Set<String> asked = new LinkedHashSet<>();

  private Field(Supplier<String> place, @Nullable Node node, int parentLine, Errors errors) {
    this.place = place;
    this.node = node;
    this.line = node == null ? parentLine : node.line();
    this.errors = errors;
  }

  public static Field root(Node document) {
    return new Field(() -> "", document, Node.NO_LINE, new Errors());
  }

  /** Returns a field with the same place and errors as this one, and another value. */
  public Field holding(Node value) {
    return new Field(place, value, line, errors);
  }

  /** The value as written; a missing one is {@link Node.Null}. */
  public Node node() {
    return node == null ? new Node.Null(line) : node;
  }

  public boolean isPresent() {
    return !(node() instanceof Node.Null);
  }

  public Field get(String key) {
    asked.add(key);
    Node value = node instanceof Node.Mapping mapping ? mapping.entries().get(key) : null;
    return new Field(() -> within(place.get(), key), value, line, errors);
  }

  public Field required() {
    if (!isPresent()) {
      reject("a value is required");
    }
    return this;
  }

  /** Whether this is a mapping. Any other value, and any key but these, is an error. */
  public boolean expectKeys(Collection<String> keys) {
    if (!(node instanceof Node.Mapping mapping)) {
      expected("keys with values");
      return false;
    }
    for (String key : mapping.entries().keySet()) {
      if (!keys.contains(key)) {
        String found = shorten(key);
        get(key).record(found, "unknown key \"" + found + "\". " + Spelling.suggest(key, keys));
      }
    }
    return true;
  }

  /** As {@link #expectKeys}, once every key that this mapping may have has been read. */
  public void expectNoOtherKeys() {
    expectKeys(List.copyOf(asked));
  }

  public Map<String, Field> entries() {
    Map<String, Field> entries = new LinkedHashMap<>();
    if (node instanceof Node.Mapping mapping) {
      mapping.entries().keySet().forEach(key -> entries.put(key, get(key)));
    } else if (isPresent()) {
      expected("keys with values");
    }
    return entries;
  }

  /** A mapping of names to text, such as labels. */
  public Map<String, String> textEntries() {
    return namedEntries(Field::text);
  }

  /** A mapping of names to values that are all required, and all read in one way. */
  public <T> Map<String, T> namedEntries(Function<Field, Optional<T>> reader) {
    Map<String, T> values = new LinkedHashMap<>();
    for (String key : entries().keySet()) {
      if (!isName(key)) {
        get(key).reject("a key must be one line of 1 to " + MAX_NAME_LENGTH + " characters");
      }
      reader.apply(get(key).required()).ifPresent(read -> values.put(key, read));
    }
    return values;
  }

  /** The items of a list that must not be empty. */
  public List<Field> items() {
    if (node instanceof Node.Sequence(List<Node> items, _) && !items.isEmpty()) {
      return IntStream.range(0, items.size()).mapToObj(index -> item(index, items)).toList();
    }
    if (isPresent()) {
      expected("a list of at least one item");
    }
    return List.of();
  }

  /** The items of a list, or a lone value as a list of one. */
  public List<Field> oneOrMany() {
    return node instanceof Node.Sequence || !isPresent() ? items() : List.of(this);
  }

  /** Returns this mapping with one value changed. Anything without that key stays as it is. */
  public Field with(String key, UnaryOperator<Field> change) {
    return node instanceof Node.Mapping mapping && get(key).isPresent()
        ? holding(mapping.with(key, change.apply(get(key)).node()))
        : this;
  }

  /** Returns this list with each item changed. Anything but a list stays as it is. */
  public Field withEach(UnaryOperator<Field> change) {
    return node instanceof Node.Sequence list && !list.items().isEmpty()
        ? holding(new Node.Sequence(items().stream().map(change).map(Field::node).toList(), line))
        : this;
  }

  public Optional<String> text() {
    return parse(
        node instanceof Node.Scalar ? "text without NUL characters" : "text",
        text -> Optional.of(text).filter(value -> value.indexOf('\0') < 0));
  }

  /**
   * Returns text for PostgreSQL, which cannot read {@code 1_000_000}. The underscores go even from
   * a quoted number, since JSON must quote it.
   */
  public Optional<String> literal() {
    return text().map(Decimals::withoutUnderscores);
  }

  public Optional<String> name() {
    return parse(
        "a name: one line of 1 to " + MAX_NAME_LENGTH + " characters",
        text -> Optional.of(text).filter(Field::isName));
  }

  /** The name of something that the document defines elsewhere. */
  public Optional<String> reference(String what, Collection<String> names) {
    Optional<String> name = required().name();
    if (name.isPresent() && !names.contains(name.get())) {
      reject(
          "no %s is named \"%s\". %s"
              .formatted(what, name.get(), Spelling.suggest(name.get(), names)));
    }
    return name.filter(names::contains);
  }

  public Optional<Long> integer(long min, long max) {
    return parse(
        "a whole number from " + min + " to " + max,
        text ->
            decimal(text, BigDecimal.valueOf(min), BigDecimal.valueOf(max))
                .filter(value -> value.stripTrailingZeros().scale() <= 0)
                .map(BigDecimal::longValue));
  }

  public Optional<Double> number(double min, long max) {
    BigDecimal least = BigDecimal.valueOf(min).stripTrailingZeros();
    return parse(
        "a number from " + least.toPlainString() + " to " + max + ", with no unit or currency",
        text -> decimal(text, least, BigDecimal.valueOf(max)).map(BigDecimal::doubleValue));
  }

  /**
   * Reads a share within these bounds. Above 1 it needs a percent sign, since a bare 5 more likely
   * means 5% than 500%.
   */
  public Optional<Double> share(int minPercent, int maxPercent) {
    BigDecimal min = BigDecimal.valueOf(minPercent);
    BigDecimal max = BigDecimal.valueOf(maxPercent);
    Function<String, Optional<BigDecimal>> parser =
        text ->
            text.endsWith("%")
                ? decimal(text.substring(0, text.length() - 1), min, max)
                    .map(percent -> percent.movePointLeft(2))
                : decimal(text, min.movePointLeft(2), max.movePointLeft(2).min(BigDecimal.ONE));
    return parse("a share from " + min + "% to " + max + "%, such as 5% or 0.05", parser)
        .map(BigDecimal::doubleValue);
  }

  public Optional<LocalDate> date() {
    return parse("a date whose day and month cannot be mistaken, such as 2026-12-01", Dates::parse);
  }

  public Optional<Boolean> flag() {
    return parse(
        "on or off",
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "on", "true", "yes", "1" -> Optional.of(true);
              case "off", "false", "no", "0" -> Optional.of(false);
              default -> Optional.empty();
            });
  }

  /** The option whose {@code toString} is the text, in any letter case. */
  public <T> Optional<T> choice(Collection<T> options) {
    Optional<String> text = text();
    Optional<T> chosen =
        text.flatMap(
            word ->
                options.stream()
                    .filter(each -> each.toString().equalsIgnoreCase(word.strip()))
                    .findFirst());
    if (text.isPresent() && chosen.isEmpty()) {
      List<String> words = options.stream().map(Object::toString).toList();
      reject("unknown value " + describe() + ". " + Spelling.suggest(text.get(), words));
    }
    return chosen;
  }

  public void expected(String what) {
    reject("expected " + what + ", found " + describe());
  }

  public void reject(String message) {
    record(node instanceof Node.Scalar scalar ? shorten(scalar.text()) : null, message);
  }

  /** Throws every error that any field of the document has recorded, in the order of the text. */
  public void throwErrors() {
    errors.throwAny();
  }

  private Field item(int index, List<Node> items) {
    return new Field(() -> place.get() + "[" + index + "]", items.get(index), line, errors);
  }

  private void record(@Nullable String found, String message) {
    errors.add(new InputError(place.get(), line == Node.NO_LINE ? null : line, found, message));
  }

  private static String within(String parent, String key) {
    return parent.isEmpty() ? shorten(key) : parent + "." + shorten(key);
  }

  /** Reads a scalar. If the parser gives nothing, the error says what was expected. */
  <T> Optional<T> parse(String expectation, Function<String, Optional<T>> parser) {
    Optional<T> value =
        node instanceof Node.Scalar scalar ? parser.apply(scalar.text()) : Optional.empty();
    if (value.isEmpty() && isPresent()) {
      expected(expectation);
    }
    return value;
  }

  private String describe() {
    return switch (node()) {
      case Node.Null _ -> "nothing";
      case Node.Scalar scalar -> "\"" + shorten(scalar.text()) + "\"";
      case Node.Sequence list -> list.items().isEmpty() ? "an empty list" : "a list";
      case Node.Mapping _ -> "keys with values";
    };
  }

  private Optional<BigDecimal> decimal(String text, BigDecimal min, BigDecimal max) {
    if (Decimals.isAmbiguous(text)) {
      reject(Decimals.ambiguity(text));
    }
    return Decimals.parse(text)
        .filter(value -> value.compareTo(min) >= 0 && value.compareTo(max) <= 0);
  }

  public static boolean isName(String text) {
    return !text.isBlank()
        && text.length() <= MAX_NAME_LENGTH
        && text.chars().noneMatch(Character::isISOControl);
  }

  static String shorten(String text) {
    String start =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return start.replaceAll("\\p{Cc}", " ");
  }
}
