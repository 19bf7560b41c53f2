package io.pgtrial.api.history;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * The output of pgbench, with the names and the time that the output itself lacks.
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
   * Returns a file's text without its progress lines. A byte order mark names the encoding, which
   * is otherwise UTF-8. Since pgbench prints ASCII, bytes that do not decode are replaced, not
   * refused. NULs are dropped, which makes appended UTF-16 readable too.
   */
  public static String textOf(byte[] file) {
    try (Reader reader = XmlStreamReader.builder().setByteArray(file).setLenient(true).get()) {
      return reader
          .readAllAsString()
          .replace("\0", "")
          .replaceAll("\r\n?", "\n")
          .replaceAll("progress: [\\d.]+ s,.*", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The outcome of an import.
   *
   * @param runId holds the trials that were added; absent if there were none
   * @param known pgbench's runs that had been imported before
   * @param warnings what could not be read, or was kept as invalid
   */
  public record Result(@Nullable UUID runId, int added, int known, List<String> warnings) {}
}
