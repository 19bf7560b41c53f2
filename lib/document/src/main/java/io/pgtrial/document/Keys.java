package io.pgtrial.document;

import static java.util.stream.Collectors.toMap;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one kind of mapping may have. They are added while their class is initialised, and
 * only read afterwards.
 */
public final class Keys {
  private final Map<String, Key<?>> byName = new LinkedHashMap<>();

  public <T> Key<T> add(Key<T> key) {
    byName.put(key.name(), key);
    return key;
  }

  public <T> Key<T> add(String name, ValueType<T> type, String description, Key.Trait... traits) {
    return add(Key.of(name, type, description, traits));
  }

  /** Returns these keys with more, which replace any of the same name. */
  public Keys with(Key<?>... more) {
    return with(List.of(more));
  }

  public Keys with(Collection<? extends Key<?>> more) {
    Keys all = new Keys();
    Stream.concat(all().stream(), more.stream()).forEach(all::add);
    return all;
  }

  /** Returns the keys of any of these. A key that has several defaults among them gets none. */
  public static Keys union(Stream<Keys> several) {
    Keys union = new Keys();
    for (Key<?> key : several.flatMap(keys -> keys.all().stream()).toList()) {
      Key<?> first = union.byName.getOrDefault(key.name(), key);
      boolean agree = Objects.equals(first.fallback(), key.fallback());
      union.byName.put(key.name(), agree ? first : first.orElse(null));
    }
    return union;
  }

  public Collection<Key<?>> all() {
    return byName.values();
  }

  /** Reads every key of a mapping. The result is empty if the field is no mapping. */
  public Optional<Given> read(Field mapping) {
    return read(mapping, null);
  }

  /** Reads a mapping that lies within another, from which it inherits. */
  public Optional<Given> read(Field mapping, @Nullable Given outer) {
    return mapping.expectKeys(byName.keySet())
        ? Optional.of(Given.read(mapping, all(), outer))
        : Optional.empty();
  }

  /** Returns the type of a mapping with these keys. */
  public ValueType<Given> type() {
    return new ValueType<>(this::read, schema());
  }

  /** Returns one schema for each key that requires it, for a {@code oneOf} or an {@code anyOf}. */
  public static List<?> each(Stream<?> keys) {
    return keys.map(key -> Map.of("required", List.of(key.toString()))).toList();
  }

  public Map<String, Object> schema() {
    List<Key<?>> required = all().stream().filter(key -> key.is(Key.Trait.REQUIRED)).toList();
    return Map.of(
        "type",
        "object",
        "additionalProperties",
        false,
        "required",
        required.stream().map(Key::name).toList(),
        "properties",
        all().stream().collect(toMap(Key::name, Key::schema)));
  }
}
