package io.pgtrial.service.runs;

import io.pgtrial.api.document.Durations;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.service.web.Parameters;
import io.pgtrial.service.web.Refusal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which runs to list. */
public record RunFilter(
    Map<String, String> labels, @Nullable RunStatus status, @Nullable Instant since) {
  public static RunFilter parse(
      Map<String, String> labels, @Nullable String status, @Nullable String since) {
    return new RunFilter(
        labels,
        status == null ? null : Parameters.word("status", RunStatus.class, status),
        since == null ? null : since(since));
  }

  private static Instant since(String text) {
    try {
      return Durations.parse(text)
          .map(age -> Instant.now().minus(age))
          .orElseGet(
              () -> OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z").toInstant());
    } catch (DateTimeParseException _) {
      throw Refusal.badRequest(
          "since must look like 2026-12-01, 2026-12-01T08:00:00Z or 7d, found \"" + text + "\"");
    }
  }
}
