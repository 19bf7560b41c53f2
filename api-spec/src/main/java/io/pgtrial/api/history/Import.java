package io.pgtrial.api.history;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pgtrial.api.document.Documents;
import io.pgtrial.api.document.InvalidDocument;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The output of pgbench, with what that text lacks.
 *
 * @param name stands for the plan's name in history
 * @param workload absent for the script's name
 * @param variant absent for pg and the server's major version, if the text has that
 * @param measuredAt absent for now
 */
public record Import(
    String text,
    @Nullable String name,
    @Nullable Map<String, String> labels,
    @Nullable String workload,
    @Nullable String variant,
    @Nullable String host,
    @Nullable Instant measuredAt) {
  /**
   * A file's text, less its progress lines. pgbench prints ASCII, so other encodings can only be in
   * the lines between.
   */
  public static String textOf(byte[] file) {
    String text;
    try {
      text = Documents.decode(file);
    } catch (InvalidDocument _) {
      text = new String(file, ISO_8859_1);
    }
    return text.replace("\0", "").replaceAll("progress: [\\d.]+ s, .*", "");
  }

  /**
   * What came of it.
   *
   * @param runId holds the trials that were added; absent if there were none
   * @param known pgbench's runs that had been imported before
   * @param warnings what could not be read, or was kept as invalid
   */
  public record Result(@Nullable UUID runId, int added, int known, List<String> warnings) {}
}
