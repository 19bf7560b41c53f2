package io.pgtrial.service.runs;

import io.pgtrial.api.run.RunStatus;
import io.pgtrial.service.requests.Parameters;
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
    @Nullable String badge) {
  public static RunFilter parse(
      Map<String, String> labels, @Nullable String status, @Nullable String since) {
    return new RunFilter(
        labels,
        status == null ? null : Parameters.word("status", RunStatus.class, status),
        since == null ? null : Parameters.time("since", since),
        null);
  }

  RunFilter withBadge(@Nullable String word) {
    return new RunFilter(labels, status, since, word);
  }
}
