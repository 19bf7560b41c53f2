package io.pgtrial.service.runs;

import io.pgtrial.api.document.Durations;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.service.web.Parameters;
import io.pgtrial.service.web.Refusal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which runs to list. */
record RunFilter(
    List<Map<String, String>> labels, @Nullable RunStatus status, @Nullable Instant since) {

  static RunFilter parse(List<String> labels, @Nullable String status, @Nullable String since) {
    return new RunFilter(
        labels.stream().map(RunFilter::label).toList(),
        status == null ? null : Parameters.word("status", RunStatus.class, status),
        since == null ? null : since(since));
  }

  private static Map<String, String> label(String text) {
    int colon = text.indexOf(':');
    if (colon < 1) {
      throw Refusal.badRequest("label must be key:value, found \"" + text + "\"");
    }
    return Map.of(text.substring(0, colon), text.substring(colon + 1));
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
