package io.pgtrial.agent.driver;

import static java.util.stream.Collectors.joining;

import io.pgtrial.agent.jdbc.Rows;
import io.pgtrial.agent.jdbc.Wire;
import io.pgtrial.api.script.Command;
import io.pgtrial.api.script.SqlScanner;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The plans of a job's statements, from a session that has executed them. */
final class QueryPlans {
  private static final Pattern EXPLAINABLE =
      Pattern.compile(
          "(?is)(\\s|\\(|/\\*.*?\\*/)*+(select|with|values|table|insert|update|delete|merge)\\b.*");
  private static final int MAX_STATEMENTS = 32;
  private static final int MAX_CHARACTERS = 20_000;

  private record Explainable(String heading, String command) {}

  private QueryPlans() {}

  /** With several, each is under a heading. A statement with variables gets its generic plan. */
  static Optional<String> of(List<ParsedScript> scripts, Wire wire) {
    List<Explainable> statements =
        scripts.stream().flatMap(QueryPlans::statements).limit(MAX_STATEMENTS).toList();
    String plans =
        statements.stream()
            .flatMap(
                each ->
                    explain(each.command(), wire)
                        .map(plan -> statements.size() == 1 ? plan : each.heading() + plan)
                        .stream())
            .collect(joining("\n"));
    return Optional.of(
            plans.length() > MAX_CHARACTERS ? plans.substring(0, MAX_CHARACTERS) + "..." : plans)
        .filter(text -> !text.isEmpty());
  }

  private static Stream<Explainable> statements(ParsedScript script) {
    return script.statements().stream()
        .flatMap(
            sql -> {
              boolean generic = !sql.variables().isEmpty();
              String heading =
                  "-- %s, line %s%s\n"
                      .formatted(script.name(), sql.line(), generic ? ", generic plan" : "");
              // One message can hold several statements, and EXPLAIN would execute all but the
              // first.
              return SqlScanner.split(sql.render(index -> "$" + (index + 1))).stream()
                  .map(Command.Sql::text)
                  .filter(EXPLAINABLE.asMatchPredicate())
                  .map(
                      text ->
                          new Explainable(
                              heading,
                              "EXPLAIN (COSTS OFF" + (generic ? ", GENERIC_PLAN) " : ") ") + text));
            });
  }

  private static Optional<String> explain(String command, Wire wire) {
    List<Rows> results = new ArrayList<>();
    try {
      wire.execute(command, results);
    } catch (SQLException _) {
      // It may have dropped what it read, or use a variable as a name. The plan is then unknown.
      return Optional.empty();
    }
    return Optional.of(
        results.getFirst().values().stream().map(List::getFirst).collect(joining("\n")));
  }
}
