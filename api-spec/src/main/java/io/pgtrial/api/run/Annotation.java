package io.pgtrial.api.run;

import org.jspecify.annotations.Nullable;

/**
 * A change to what is said about a run. A part that is absent stays as it is.
 *
 * @param text empty to remove it
 * @param excluded keeps the run out of change points, capacity and {@code version_comparison}
 */
public record Annotation(@Nullable String text, @Nullable Boolean excluded) {}
