package io.pgtrial.service.runs;

import io.pgtrial.api.run.RunStatus;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to list.
 *
 * @param badge a status or an outcome, as the pages show one of the two
 */
public record RunFilter(
    Map<String, String> labels,
    @Nullable RunStatus status,
    @Nullable Instant since,
    @Nullable String badge) {}
