package io.pgtrial.traffic.log;

import java.util.Locale;
import java.util.Optional;

/** Watches for signs that a log lacks some of the calls, or their order or their sessions. */
final class Doubts {
  /** Begins the session of an entry whose prefix has no process id. */
  static final String UNKNOWN_SESSION = "?";

  /** Fewer calls than this show nothing by their numbers alone. */
  private static final int ENOUGH = 20;

  private static final double LOWEST_THRESHOLD_MILLIS = 1;

  private long calls;
  private long startedCalls;
  private long extendedCalls;
  private long lonelyDurations;
  private double fastestMillis = Double.MAX_VALUE;
  private long commits;
  private long commitsWithoutABeginning;
  private long lastMicros;
  private long stepsForward;
  private long stepsBack;
  private boolean lacksSessions;

  private boolean logsAllDurations;
  private boolean logsAllStatements;

  /** The setting, with its value, by which the server now logs only some calls, or empty. */
  private String limit = "";

  private String limitOfLoggedCalls = "";
  private long limitedCalls;

  void settingChanged(String name, String value) {
    boolean limits =
        switch (name) {
          case "log_min_duration_statement" -> {
            logsAllDurations = value.equals("0");
            yield !logsAllDurations && !value.equals("-1");
          }
          case "log_statement" -> {
            logsAllStatements = value.equals("all");
            yield value.equals("ddl") || value.equals("mod");
          }
          case "log_min_duration_sample" -> !value.equals("-1") && !value.equals("0");
          case "log_statement_sample_rate", "log_transaction_sample_rate" ->
              value.matches("0?\\.0*[1-9].*");
          default -> false;
        };
    if (limits) {
      limit = name + " = " + value;
    } else if (limit.startsWith(name + " ")) {
      limit = "";
    }
  }

  void stepTook(double millis) {
    fastestMillis = Math.min(fastestMillis, millis);
  }

  void durationWithoutAStatement() {
    lonelyDurations++;
  }

  /**
   * Takes in a call.
   *
   * @param hasCommitted says whether the session has begun no transaction since its last COMMIT
   * @return the same after this call
   */
  boolean called(Entry entry, Message message, boolean hasCommitted) {
    calls++;
    extendedCalls += message.prepared() == null ? 0 : 1;
    if (message.hasEnded()) {
      stepTook(message.millis());
    } else {
      startedCalls++;
    }
    boolean isBeyondLimit = !message.hasEnded() && !limit.startsWith("log_statement ");
    if (!limit.isEmpty() && !logsAllDurations && !logsAllStatements && !isBeyondLimit) {
      limitedCalls++;
      limitOfLoggedCalls = limit;
    }
    lacksSessions |= entry.sender().session().startsWith(UNKNOWN_SESSION);
    stepsForward += entry.micros() > lastMicros ? 1 : 0;
    stepsBack += entry.micros() < lastMicros ? 1 : 0;
    lastMicros = entry.micros();
    String sql = message.sql();
    if (sql.length() <= "COMMIT;".length() && (begins(sql, "commit") || begins(sql, "end"))) {
      commits++;
      commitsWithoutABeginning += hasCommitted ? 1 : 0;
      return true;
    }
    return hasCommitted && !begins(sql, "begin") && !begins(sql, "start");
  }

  Optional<String> first() {
    if (stepsBack > ENOUGH && stepsBack > 2 * stepsForward) {
      return Optional.of("The log has its newest entries first. Export it with the oldest first.");
    } else if (limitedCalls > 0) {
      return Optional.of(
          "The server logged only some calls while it had %s, and %d of the log's %d calls are from that time."
              .formatted(limitOfLoggedCalls, limitedCalls, calls));
    } else if (calls >= ENOUGH && startedCalls == 0 && fastestMillis >= LOWEST_THRESHOLD_MILLIS) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "No call in the log took under %.3f ms, so log_min_duration_statement seems to have been above 0.",
              fastestMillis));
    } else if (lonelyDurations > 3 * extendedCalls + ENOUGH) {
      return Optional.of(
          "The log has durations without their statements. The server needs log_statement = all or log_min_duration_statement = 0.");
    } else if (commitsWithoutABeginning >= ENOUGH && commitsWithoutABeginning > commits / 5) {
      return Optional.of(
          "%d of the log's %d commits have no BEGIN before them, so the log seems to be a sample."
              .formatted(commitsWithoutABeginning, commits));
    } else if (lacksSessions) {
      return Optional.of("The log does not tell its sessions apart. Add %p to log_line_prefix.");
    }
    return Optional.empty();
  }

  private static boolean begins(String sql, String word) {
    return sql.regionMatches(true, 0, word, 0, word.length());
  }
}
