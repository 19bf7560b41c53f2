package io.pgtrial.service.requests;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Words;
import io.pgtrial.document.Durations;
import io.pgtrial.service.problems.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads query parameters. */
public final class Parameters {
  private Parameters() {}

  public static <E extends Enum<E>> E word(String name, Class<E> type, String text) {
    String problem =
        "%s must be one of %s, found \"%s\""
            .formatted(name, List.of(type.getEnumConstants()), text);
    return Words.parse(type, text.toLowerCase(Locale.ROOT))
        .orElseThrow(() -> Refusal.badRequest(problem));
  }

  /** Reads a time that is given as a date, an instant or an age. */
  public static Instant time(String name, String text) {
    try {
      String time = text.contains("T") ? text : text + "T00:00Z";
      return Durations.parse(text)
          .map(age -> Instant.now().minus(age))
          .orElseGet(() -> OffsetDateTime.parse(time).toInstant());
    } catch (DateTimeParseException _) {
      throw Refusal.badRequest(
          name + " must look like 2026-12-01, 2026-12-01T08:00:00Z or 7d, found \"" + text + "\"");
    }
  }

  /**
   * Reads each {@code label=key:value} from the raw request, since Spring would split a lone value
   * at its commas.
   */
  public static Map<String, String> labels(HttpServletRequest request) {
    return labels(List.of(requireNonNullElse(request.getParameterValues("label"), new String[0])));
  }

  /**
   * Labels from a form, where people write key=value or key: value, with commas or spaces between
   * several.
   */
  public static Map<String, String> typedLabels(String text) {
    String separator = "(?<![=:,\\s])(\\s*,\\s*|\\s+)(?=[\\w./-]+\\s*(=|:\\s))";
    Stream<String> typed =
        text.isBlank() ? Stream.of() : Stream.of(text.strip().split(separator, -1));
    return labels(typed.map(label -> label.replaceFirst("\\s*[=:]\\s*", ":")).toList());
  }

  private static Map<String, String> labels(List<String> given) {
    Map<String, String> labels = new TreeMap<>();
    for (String text : given) {
      int colon = text.indexOf(':');
      if (colon < 1) {
        throw Refusal.badRequest("label must be key:value, found \"" + text + "\"");
      }
      String value = text.substring(colon + 1);
      if (!labels.computeIfAbsent(text.substring(0, colon), _ -> value).equals(value)) {
        throw Refusal.badRequest("no run can have two values of the label in \"" + text + "\"");
      }
    }
    return labels;
  }
}
