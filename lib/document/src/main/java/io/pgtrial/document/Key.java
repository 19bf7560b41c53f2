package io.pgtrial.document;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a key. Its reading, its schema and its part in a plan's fingerprint all
 * follow from it. Keys of the same name are equal, so that a kind of mapping can declare a key
 * again with a default of its own.
 *
 * @param fallback the default, as a document would have it
 * @param shape gives what matters about a value to the results, in plain values and collections;
 *     null if nothing does
 */
public record Key<T>(
    String name,
    ValueType<T> type,
    String description,
    @Nullable Object fallback,
    Set<Trait> traits,
    Function<T, @Nullable Object> shape) {
  public enum Trait {
    REQUIRED,
    /** A list in place of the value stands for one scenario with each item. */
    SWEPT,
    /** Where the key is absent, it has the value that the enclosing mapping gives it. */
    INHERITED,
    /** The key has no effect on what a trial measures. */
    INCIDENTAL
  }

  /** Declares a key. Without traits, it is optional and shapes the results. */
  public static <T> Key<T> of(String name, ValueType<T> type, String description, Trait... traits) {
    return new Key<>(name, type, description, null, Set.of(traits), value -> value);
  }

  public Key<T> orElse(@Nullable Object written) {
    return new Key<>(name, type, description, written, traits, shape);
  }

  public Key<T> shapedBy(Function<T, @Nullable Object> part) {
    return new Key<>(name, type, description, fallback, traits, part);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  Optional<T> defaultValue() {
    return fallback == null
        ? Optional.empty()
        : type.read(Field.root(new Node.Scalar(fallback.toString(), true, Node.NO_LINE)));
  }

  Map<String, Object> schema() {
    ValueType<?> form =
        (is(Trait.SWEPT) ? type.oneOrMany() : type)
            .where("description", description + (is(Trait.SWEPT) ? " A list is swept." : ""));
    return (fallback == null ? form : form.where("default", fallback)).schema();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key<?> key && key.name.equals(name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
