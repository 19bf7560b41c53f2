package io.pgtrial.agent.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pgtrial.sql.SqlScanner;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Splits a script for psql of any length into its items, holding little more than one statement at
 * a time. Each character stands for one byte, so that every encoding passes unchanged.
 */
final class DumpScript implements Closeable {
  /** Receives every part of the script, in order. */
  interface Visitor {
    /** A statement or a backslash command. */
    void item(String text) throws IOException;

    /** Some of the rows of a COPY, or the line that ends them. */
    default void rows(String text) throws IOException {}

    /** The space and the comments between items. */
    default void gap(String text) throws IOException {}
  }

  private static final int CHUNK_BYTES = 1 << 16;
  private static final int MAX_STATEMENT_BYTES = 32 << 20;
  private static final Pattern END_OF_ROWS = Pattern.compile("\n\\\\\\.(?=\r?\n|\r?\\z)");
  private static final String BEFORE_THE_END = "\n\\.";

  private final InputStream bytes;
  private String window = "";
  private int position;
  private boolean exhausted;

  DumpScript(InputStream bytes) {
    this.bytes = bytes;
  }

  void accept(Visitor visitor) throws IOException {
    while (position < window.length() || !exhausted) {
      int start = SqlScanner.startOfItem(window, position);
      OptionalInt end = SqlScanner.endOfItem(window, start);
      if (end.isEmpty() && !exhausted) {
        readMore();
        continue;
      }
      visitor.gap(window.substring(position, start));
      position = end.orElse(window.length());
      String item = window.substring(start, position);
      if (!item.isEmpty()) {
        visitor.item(item);
      }
      if (SqlScanner.readsRows(item.startsWith("\\copy") ? item.substring(1) : item)) {
        passRows(visitor);
      }
    }
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private void passRows(Visitor visitor) throws IOException {
    for (int from = position; ; ) {
      int found = window.indexOf(BEFORE_THE_END, from);
      // The end can be told from a row only with the two characters after it.
      int decided =
          exhausted
              ? window.length()
              : Math.max(position, window.length() - BEFORE_THE_END.length() - 2);
      if (found >= 0 && found < decided) {
        from = found + BEFORE_THE_END.length();
        if (END_OF_ROWS.matcher(window).region(found, window.length()).lookingAt()) {
          visitor.rows(window.substring(position, from));
          position = from;
          return;
        }
      } else if (exhausted) {
        throw new IOException("it ends in the middle of a table's rows, so it has been cut short");
      } else {
        visitor.rows(window.substring(position, decided));
        position = decided;
        readMore();
        from = position;
      }
    }
  }

  /**
   * Reads more input. The buffer doubles while a statement outgrows it, so that no statement is
   * scanned more than about twice.
   */
  private void readMore() throws IOException {
    int held = window.length() - position;
    if (held >= MAX_STATEMENT_BYTES) {
      throw new IOException(
          "it has a statement of over %s MiB, or a quote that is never closed. Dump the rows with COPY, as pg_dump does by default."
              .formatted(MAX_STATEMENT_BYTES >> 20));
    }
    byte[] more = new byte[Math.max(CHUNK_BYTES, held)];
    int count = bytes.readNBytes(more, 0, more.length);
    exhausted = count < more.length;
    window = window.substring(position).concat(new String(more, 0, count, ISO_8859_1));
    position = 0;
  }
}
