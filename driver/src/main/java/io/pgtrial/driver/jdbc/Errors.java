package io.pgtrial.driver.jdbc;

import io.pgtrial.api.internal.Texts;
import io.pgtrial.document.Durations;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tells a statement's own errors from the loss of its server, and puts them in words. */
public final class Errors {
  public static final String TIMED_OUT = "57014";

  private static final Pattern SERVER_IS_GONE = Pattern.compile("null|(08|57P).*");
  private static final int MAX_ERROR = 500;

  private Errors() {}

  public static boolean isLossOfServer(SQLException error) {
    return SERVER_IS_GONE.matcher(String.valueOf(error.getSQLState())).matches();
  }

  public static boolean isTimeout(SQLException error) {
    return TIMED_OUT.equals(error.getSQLState());
  }

  /** Returns the table that the server names as the error's place, without its schema. */
  public static Optional<String> tableOf(SQLException error) {
    return error instanceof PSQLException ofServer
        ? Optional.ofNullable(ofServer.getServerErrorMessage()).map(ServerErrorMessage::getTable)
        : Optional.empty();
  }

  /** Writes the SQLSTATE and the server's message, or the timeout that the statement ran past. */
  public static String describe(SQLException error, Duration timeout) {
    return isTimeout(error)
        ? "it ran past the statement_timeout of " + Durations.format(timeout)
        : Texts.cut(
            error.getSQLState()
                + ": "
                + String.valueOf(error.getMessage())
                    .replaceAll("\n\\s*Position: \\d+|^ERROR: ", ""),
            MAX_ERROR);
  }
}
