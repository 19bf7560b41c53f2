package io.pgtrial.driver;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A statement's query plan, and the counts of one execution. Taking them executes it. */
record Explained(String plan, Metrics counts) {
  private static final int MAX_PLAN = 6000;

  static Explained of(Wire wire, String statement) throws SQLException {
    List<String> lines = wire.column("EXPLAIN (COSTS OFF) " + statement);
    JsonNode root = analyse(wire, statement);
    return new Explained(
        Texts.cut(
            MissingJit.mark(wire, statement)
                + String.join(
                    "\n",
                    Stream.concat(lines.stream(), IndexWork.lines(wire, lines, root).stream())
                        .toList()),
            MAX_PLAN),
        PlanCounts.sum(wire, List.of(root)));
  }

  static Metrics countsOf(Wire wire, String statement) throws SQLException {
    return PlanCounts.sum(wire, List.of(analyse(wire, statement)));
  }

  /** Whether a server with a JIT would have compiled the statement, which this one could not. */
  boolean wouldBeCompiled() {
    return plan.contains(PlanText.NOT_COMPILED);
  }

  private static JsonNode analyse(Wire wire, String statement) throws SQLException {
    return Json.MAPPER
        .readTree(wire.column(PlanCounts.EXPLAIN + statement).getFirst())
        .at("/0/Plan");
  }
}
