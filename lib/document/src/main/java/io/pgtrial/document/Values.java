package io.pgtrial.document;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values of a mapping, each under its key's declaration. */
public record Values(Map<Key<?>, Object> byKey) {
  /** Returns the key's value, or else its default. */
  @SuppressWarnings("unchecked") // A value is stored only under the key whose type read it.
  public <T> Optional<T> find(Key<T> key) {
    return Optional.ofNullable((T) byKey.get(key)).or(key::defaultValue);
  }

  /** Returns the value of a key that is required or has a default. */
  public <T> T get(Key<T> key) {
    return find(key).orElseThrow();
  }

  /** Returns these values with one replaced, or removed if the new one is null. */
  public <T> Values with(Key<T> key, @Nullable T value) {
    Map<Key<?>, Object> changed = new HashMap<>(byKey);
    changed.compute(key, (_, _) -> value);
    return new Values(changed);
  }

  /**
   * Returns what shapes the results among the wanted keys. A default is left out, so a new key
   * changes nothing for a document that does not use it.
   */
  public Map<String, Object> shape(Predicate<Key<?>> wanted) {
    Map<String, Object> shape = new TreeMap<>();
    byKey.keySet().stream()
        .filter(wanted.and(key -> !key.is(Key.Trait.INCIDENTAL)))
        .forEach(key -> shapeOf(key).ifPresent(part -> shape.put(key.name(), part)));
    return shape;
  }

  private <T> Optional<Object> shapeOf(Key<T> key) {
    return find(key)
        .filter(value -> !key.defaultValue().equals(Optional.of(value)))
        .map(value -> key.shape().apply(value));
  }
}
