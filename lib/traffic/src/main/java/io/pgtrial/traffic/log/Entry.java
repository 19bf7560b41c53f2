package io.pgtrial.traffic.log;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One message of the server, whatever the log's form. A text is empty if the log does not give it.
 *
 * @param micros is counted from 1970, or is 0
 * @param line is where the entry begins
 * @param activity is what the process was doing, such as {@code BIND}
 * @param flaw is null if the entry is whole
 */
record Entry(
    Sender sender,
    long micros,
    long line,
    String severity,
    String sqlState,
    String activity,
    Texts texts,
    @Nullable Flaw flaw) {
  static final Set<String> SEVERITIES =
      Set.of("LOG", "ERROR", "FATAL", "PANIC", "WARNING", "NOTICE", "INFO", "DEBUG");

  /**
   * The process that wrote an entry.
   *
   * @param type is such as {@code client backend}
   */
  record Sender(String session, String user, String database, String type) {}

  /**
   * What an entry says.
   *
   * @param statement is the one that was running
   */
  record Texts(String message, String detail, String context, String statement) {}
}
