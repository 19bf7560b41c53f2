package io.pgtrial.driver;

import io.pgtrial.api.internal.PlanText;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Notices a statement that the server would have compiled, if its build had a JIT. */
final class MissingJit {
  private static final Pattern TOTAL_COST = Pattern.compile("\\(cost=[\\d.]+\\.\\.([\\d.]+) rows=");

  /** The last test loads LLVM where there is one, but then the statement has already done so. */
  private static final String WOULD_COMPILE =
      """
      SELECT 1 FROM pg_catalog.current_setting('jit_above_cost') AS threshold
      WHERE CASE WHEN pg_catalog.current_setting('jit')::boolean AND threshold::float8 >= 0 AND threshold::float8 < %s
                 THEN NOT pg_catalog.pg_jit_available() END
      """;

  private MissingJit() {}

  /** Returns the line to put before the statement's query plan, or an empty text. */
  static String mark(Wire wire, String statement) throws SQLException {
    List<MatchResult> costs =
        TOTAL_COST.matcher(wire.column("EXPLAIN " + statement).getFirst()).results().toList();
    return costs.isEmpty()
            || wire.column(WOULD_COMPILE.formatted(costs.getLast().group(1))).isEmpty()
        ? ""
        : PlanText.NOT_COMPILED + "\n";
  }
}
