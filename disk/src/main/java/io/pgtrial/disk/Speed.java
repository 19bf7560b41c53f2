package io.pgtrial.disk;

import org.jspecify.annotations.Nullable;

/**
 * How fast a disk is for the programs that use it.
 *
 * @param readMillis for one page, with nothing else in flight
 * @param writeMillis for one page, until it is durable
 * @param iops absent, like {@code bytesPerSecond}, for no limit
 */
public record Speed(
    double readMillis, double writeMillis, @Nullable Long iops, @Nullable Long bytesPerSecond) {}
