package io.pgtrial.api;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param nextCursor pass it as {@code cursor} to get the rest; absent on the last page
 */
public record Page<T>(List<T> items, @Nullable String nextCursor) {
  public <R> Page<R> map(Function<T, R> change) {
    return new Page<>(items.stream().map(change).toList(), nextCursor);
  }
}
