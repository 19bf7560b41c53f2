package io.pgtrial.document;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A mapping while its document is being read: its values, and the place that each came from, where
 * an error about it belongs.
 */
public final class Given {
  private final Field mapping;
  private final Map<Key<?>, Field> places = new LinkedHashMap<>();
  private final Map<Key<?>, Object> given = new HashMap<>();

  private Given(Field mapping) {
    this.mapping = mapping;
  }

  static Given read(Field mapping, Collection<Key<?>> keys, @Nullable Given outer) {
    Given read = new Given(mapping);
    for (Key<?> key : keys) {
      Field own = mapping.get(key.name());
      if (outer != null && key.is(Key.Trait.INHERITED) && !own.isPresent() && outer.has(key)) {
        read.places.put(key, outer.field(key));
        Optional.ofNullable(outer.given.get(key)).ifPresent(value -> read.given.put(key, value));
      } else {
        read.take(key, key.is(Key.Trait.REQUIRED) ? own.required() : own);
      }
    }
    return read;
  }

  public Field mapping() {
    return mapping;
  }

  public Field field(Key<?> key) {
    return places.getOrDefault(key, mapping.get(key.name()));
  }

  public boolean has(Key<?> key) {
    return field(key).isPresent();
  }

  public void reject(Key<?> key, String message) {
    field(key).reject(message);
  }

  public <T> Optional<T> find(Key<T> key) {
    return new Values(given).find(key);
  }

  /** Returns the value of a key that has a default. */
  public <T> T get(Key<T> key) {
    return new Values(given).get(key);
  }

  /** Lists the keys that were given as lists to sweep. They have no value until one is chosen. */
  public List<Key<?>> swept() {
    return places.keySet().stream().filter(key -> isSwept(key, field(key))).toList();
  }

  /** Returns this mapping with one item in place of each swept list. */
  public Given choose(Map<Key<?>, Field> items) {
    Given chosen = new Given(mapping);
    chosen.places.putAll(places);
    chosen.given.putAll(given);
    items.forEach(chosen::take);
    return chosen;
  }

  /** Returns the values, with the default of each key that has none. */
  public Values values() {
    Map<Key<?>, Object> all = new HashMap<>(given);
    places
        .keySet()
        .forEach(key -> key.defaultValue().ifPresent(value -> all.putIfAbsent(key, value)));
    return new Values(all);
  }

  private void take(Key<?> key, Field field) {
    places.put(key, field);
    if (isSwept(key, field)) {
      key.type().list().read(field);
    } else {
      key.type().read(field).ifPresent(value -> given.put(key, value));
    }
  }

  private static boolean isSwept(Key<?> key, Field field) {
    return key.is(Key.Trait.SWEPT) && field.node() instanceof Node.Sequence;
  }
}
