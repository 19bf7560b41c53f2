package io.pgtrial.driver.jdbc;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import io.pgtrial.sql.Lexer;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which statements may be sent to a database that must not change. {@link ReadOnlyBatch} has the
 * server refuse writes. This refuses the rest of what a read-only transaction permits, such as
 * {@code ANALYZE}, {@code LOCK} and {@code ALTER SYSTEM}, by admitting only what is known to read.
 *
 * @param refusedFunctions in lower case
 * @param modeCanBeReset whether a query can make its own transaction writable, as before 16
 */
public record ReadOnly(Set<String> refusedFunctions, boolean modeCanBeReset) {
  /** The SQLSTATE with which the server refuses a write, and this class a statement. */
  static final String REFUSED = "25006";

  /** What an admitted statement does. */
  enum Kind {
    /** It can run functions. */
    QUERY,
    COMMIT,
    ROLLBACK,
    /** It changes only the state of its session or transaction. */
    SESSION
  }

  private static final int FIRST_VERSION_THAT_KEEPS_THE_MODE = 16;
  private static final Pattern MAY_RESET_THE_MODE =
      Pattern.compile(
          "set_config(?!\\s*\\(\\s*'(?!transaction_read_only)[\\w.]+'\\s*,)", CASE_INSENSITIVE);

  /** With these settings a mere read puts a damaged page where the next write makes it last. */
  private static final Pattern DAMAGING_SETTING =
      Pattern.compile("zero_damaged_pages|ignore_checksum_failure", CASE_INSENSITIVE);

  /** Reads from the database's catalog what must be refused there. */
  public static ReadOnly of(Endpoint database) throws SQLException {
    try (var connection = database.connect()) {
      return new ReadOnly(
          SideEffects.functionsIn(database),
          connection.getMetaData().getDatabaseMajorVersion() < FIRST_VERSION_THAT_KEEPS_THE_MODE);
    }
  }

  /** Returns the kind of one statement, or throws if it is refused. */
  Kind admit(String statement) throws SQLException {
    List<String> tokens =
        Lexer.words(statement).stream().map(token -> token.toUpperCase(Locale.ROOT)).toList();
    String first = tokens.isEmpty() ? ";" : tokens.getFirst();
    String firstTwo = tokens.size() < 2 ? first : first + " " + tokens.get(1);
    if (firstTwo.matches("PREPARE TRANSACTION|(COMMIT|ROLLBACK) PREPARED")) {
      throw refusal(firstTwo + " is refused");
    }
    if (statement.contains("U&\"") || statement.contains("u&\"")) {
      throw refusal("a name with Unicode escapes is refused");
    }
    if (DAMAGING_SETTING.matcher(statement).find()) {
      throw refusal("a setting that lets damaged pages be used is refused");
    }
    // Such a cursor's query runs as its transaction commits, after the last check for writes.
    if (first.equals("DECLARE") && String.join(" ", tokens).contains(" WITH HOLD ")) {
      throw refusal("a cursor WITH HOLD is refused");
    }
    return switch (first) {
      case "SELECT", "WITH", "TABLE", "VALUES", "(", "EXPLAIN", "PREPARE", "EXECUTE" ->
          query(statement);
      case "DECLARE", "FETCH", "MOVE" -> query(statement);
      case "COMMIT", "END" -> Kind.COMMIT;
      case "ROLLBACK", "ABORT" -> Kind.ROLLBACK;
      case "BEGIN", "START", "SAVEPOINT", "RELEASE", "SET", "RESET", "SHOW" -> Kind.SESSION;
      case "CLOSE", "DEALLOCATE", "DISCARD", ";" -> Kind.SESSION;
      default -> throw refusal(first + " is refused");
    };
  }

  /** Makes the error for something that was refused, with the way to permit it. */
  static SQLException refusal(String what) {
    return new SQLException(
        what
            + ", since the database is queried in place and so is read-only. Use a dump of it, or have its owner set allow_writes: true on its entry in the agent's config.",
        REFUSED);
  }

  private Kind query(String statement) throws SQLException {
    if (modeCanBeReset && MAY_RESET_THE_MODE.matcher(statement).find()) {
      throw refusal("set_config needs a quoted name other than transaction_read_only");
    }
    for (String function : SideEffects.calledBy(statement)) {
      if (refusedFunctions.contains(function)) {
        throw refusal("the function " + function + " may have side effects and is refused");
      }
    }
    return Kind.QUERY;
  }
}
