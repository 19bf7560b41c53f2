package io.pgtrial.traffic.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a log says a client did, whatever the log's form. */
public sealed interface LogEvent {
  Origin origin();

  /**
   * Who did it, when, and where the log says so. A text is empty if the log does not give it.
   *
   * @param session is the same for all events of one connection
   * @param micros is when the event ended, counted from 1970, or 0 if the log has no times
   * @param location is the log's file and line, as in {@code postgresql.log:12}
   */
  record Origin(String session, String user, String database, long micros, String location) {}

  /**
   * One message that a client sent to be executed.
   *
   * @param sql is the text as it was sent, which may hold several statements in the simple protocol
   * @param prepared is null in the simple protocol. In the extended protocol it is the prepared
   *     statement's name, which is empty for the unnamed one
   * @param values are those of the parameters, in order, as text
   * @param millis is how long the execution took, or 0 if the log does not say
   * @param failure is null if the call succeeded
   */
  record Call(
      Origin origin,
      String sql,
      @Nullable String prepared,
      List<@Nullable String> values,
      double millis,
      @Nullable Failure failure)
      implements LogEvent {}

  /**
   * The error that ended a call.
   *
   * @param sqlState is empty if the log does not give it
   */
  record Failure(String sqlState, String message) {}

  /**
   * A call that the log does not give in full, so that it cannot be run again.
   *
   * @param reason names such calls in the plural, as in "statements that are cut short"
   * @param failed says whether the log shows that the call failed
   */
  record Unreadable(Origin origin, String reason, double millis, boolean failed)
      implements LogEvent {}

  /** The end of a connection, which rolls back its open transaction. */
  record Disconnected(Origin origin) implements LogEvent {}
}
