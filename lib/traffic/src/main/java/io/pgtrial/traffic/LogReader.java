package io.pgtrial.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Json;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a log in the format stderr, csvlog or jsonlog, gzipped or not, one entry at a time. */
final class LogReader {
  private static final int GZIP_FIRST_BYTE = 0x1f;
  private static final int BUFFER = 1 << 16;
  private static final int MAX_ENTRY_CHARACTERS = 16 << 20;

  /** The columns that all versions of csvlog share. */
  private static final int CSV_DATABASE = 2;

  private static final int CSV_SESSION = 5;
  private static final int CSV_SEVERITY = 11;
  private static final int CSV_MESSAGE = 13;
  private static final int CSV_DETAIL = 14;

  private static final Pattern CSV_START =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d [^,\\n]{8,40},(\"[^\"\\n]*\")?,(\"[^\"\\n]*\")?,\\d+,(\"[^\"\\n]*\")?,[0-9a-f.]+,");
  private static final Pattern JSON_START = Pattern.compile("(?m)^\\{\"timestamp\":");

  private final Consumer<LogEntry> entries;
  private long charactersOfEntry;

  private LogReader(Consumer<LogEntry> entries) {
    this.entries = entries;
  }

  /**
   * Returns whether the log was whole. One that a server is still writing may end in the middle of
   * an entry.
   */
  static boolean read(InputStream log, Consumer<LogEntry> entries) throws IOException {
    BufferedInputStream bytes = new BufferedInputStream(log, BUFFER);
    bytes.mark(1);
    boolean gzipped = bytes.read() == GZIP_FIRST_BYTE;
    bytes.reset();
    try {
      return new LogReader(entries)
          .read(new InputStreamReader(gzipped ? new GZIPInputStream(bytes, BUFFER) : bytes, UTF_8));
    } catch (EOFException _) {
      return false;
    }
  }

  private boolean read(Reader characters) throws IOException {
    BufferedReader text = new BufferedReader(bounded(characters), BUFFER);
    text.mark(BUFFER);
    char[] start = new char[BUFFER / 16];
    String first = new String(start, 0, Math.max(0, text.read(start)));
    text.reset();
    if (first.startsWith("\uFEFF")) {
      first = first.substring((int) text.skip(1));
    }
    if (CSV_START.matcher(first).lookingAt()) {
      return readCsv(text);
    }
    boolean isJson = JSON_START.matcher(first).find();
    StderrLog stderr = new StderrLog(entries);
    boolean whole = true;
    long number = 0;
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      charactersOfEntry = 0;
      if (isJson) {
        whole &= readJson(line, ++number);
      } else {
        stderr.read(line);
      }
    }
    stderr.flush();
    return whole;
  }

  private boolean readCsv(Reader text) throws IOException {
    try {
      CSVParser records = CSVFormat.RFC4180.parse(text);
      long line = 1;
      for (CSVRecord record : records) {
        charactersOfEntry = 0;
        if (record.size() > CSV_DETAIL && record.get(CSV_SEVERITY).equals("LOG")) {
          entries.accept(
              new LogEntry(
                  record.get(CSV_SESSION),
                  record.get(CSV_DATABASE),
                  record.get(CSV_MESSAGE),
                  record.get(CSV_DETAIL),
                  line));
        }
        line = records.getCurrentLineNumber() + 1;
      }
      return true;
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        return false;
      }
      throw requireNonNull(e.getCause());
    }
  }

  private boolean readJson(String line, long number) {
    try {
      JsonNode entry = Json.MAPPER.readTree(line);
      Function<String, String> field = name -> entry.path(name).asString("");
      if (field.apply("error_severity").equals("LOG")) {
        entries.accept(
            new LogEntry(
                field.apply("session_id"),
                field.apply("dbname"),
                field.apply("message"),
                field.apply("detail"),
                number));
      }
      return true;
    } catch (JacksonException _) {
      return false;
    }
  }

  /** Keeps a file that is no log from filling the heap with one endless line. */
  private Reader bounded(Reader characters) {
    return new FilterReader(characters) {
      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        charactersOfEntry += count;
        if (charactersOfEntry > MAX_ENTRY_CHARACTERS) {
          throw new IOException("it has an entry of over " + (MAX_ENTRY_CHARACTERS >> 20) + " MiB");
        }
        return count;
      }
    };
  }
}
