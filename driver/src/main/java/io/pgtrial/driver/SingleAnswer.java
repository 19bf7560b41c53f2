package io.pgtrial.driver;

import io.pgtrial.api.run.Digest;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.script.Command;
import io.pgtrial.api.script.SqlScanner;
import io.pgtrial.driver.jdbc.RowDigest;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Takes the answer of a {@code sql} workload by executing it again, in a transaction that may not
 * write.
 */
final class SingleAnswer {
  /**
   * A query that takes longer than this is answered only once in a trial. Another round shows
   * whether it is stable.
   */
  private static final long LONGEST_NANOS_TO_ANSWER_TWICE = TimeUnit.SECONDS.toNanos(1);

  private SingleAnswer() {}

  /** A workload that writes has no answer, since its data depend on how often it has run. */
  static Optional<QueryOutcome> of(ParsedScript script, Wire wire, boolean keepsRows) {
    List<String> statements = script.statements().stream().map(Command.Sql::text).toList();
    if (!statements.stream()
        .allMatch(
            statement ->
                QueryPlans.isExplainable(statement)
                    || SqlScanner.tokens(statement).getFirst().equalsIgnoreCase("set"))) {
      return Optional.empty();
    }
    try {
      long start = System.nanoTime();
      List<Digest> answers = new ArrayList<>(List.of(digest(statements, wire, keepsRows)));
      if (System.nanoTime() - start < LONGEST_NANOS_TO_ANSWER_TWICE) {
        answers.add(digest(statements, wire, false));
      }
      return Optional.of(new QueryOutcome(null, answers, null, List.of(), null, null));
    } catch (SQLException _) {
      return Optional.empty();
    }
  }

  private static Digest digest(List<String> statements, Wire wire, boolean keepsRows)
      throws SQLException {
    RowDigest digest = new RowDigest(keepsRows);
    try {
      wire.execute("BEGIN READ ONLY");
      for (int index = 0; index < statements.size(); index++) {
        digest.label(statements.size() == 1 ? "" : "statement " + (index + 1) + ": ");
        wire.digest(statements.get(index), digest);
      }
      return digest.result();
    } finally {
      wire.execute("ROLLBACK");
    }
  }
}
