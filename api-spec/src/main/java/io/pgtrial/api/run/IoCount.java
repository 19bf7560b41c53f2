package io.pgtrial.api.run;

import org.jspecify.annotations.Nullable;

/**
 * What one row of {@code pg_stat_io} gained in a trial. A count is absent where the operation
 * cannot occur, and a time where it was not tracked.
 */
public record IoCount(
    String backendType,
    String object,
    String context,
    @Nullable Long readBytes,
    @Nullable Long writeBytes,
    @Nullable Long extendBytes,
    @Nullable Long hits,
    @Nullable Long evictions,
    @Nullable Long fsyncs,
    @Nullable Double readTimeMs,
    @Nullable Double writeTimeMs) {}
