package io.pgtrial.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param nextCursor pass it as {@code cursor} to get the rest; absent on the last page
 */
public record Page<T>(List<T> items, @Nullable String nextCursor) {}
