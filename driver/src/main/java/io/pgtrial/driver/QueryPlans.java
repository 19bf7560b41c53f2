package io.pgtrial.driver;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.Protocol;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.SqlScanner;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The plans of a job's statements, each from a session that executed it and with the values that it
 * first had there. A generic plan could differ from the one that ran, as it does when a partial
 * index fits only some values.
 */
final class QueryPlans {
  private static final Pattern EXPLAINABLE =
      Pattern.compile(
          "(?is)(\\s|\\(|/\\*.*?\\*/)*+(select|with|values|table|insert|update|delete|merge)\\b.*");
  private static final int MAX_STATEMENTS = 32;

  private static final String OWN_NAME = "pgtrial_explained";

  private final Protocol protocol;
  private final List<ParsedScript> scripts;
  private final List<ScriptClient> clients;
  private final IndexWork indexWork = new IndexWork();

  /** Where a statement is: which part of which SQL command of which script. */
  private record Place(int script, int command, Command.Sql sql, int part) {}

  private interface Explainer<T> {
    T explain(Wire wire, String statement) throws SQLException;
  }

  QueryPlans(Protocol protocol, List<ParsedScript> scripts, List<ScriptClient> clients) {
    this.protocol = protocol;
    this.scripts = scripts;
    this.clients = clients;
  }

  static boolean isExplainable(String statement) {
    return EXPLAINABLE.matcher(statement).matches();
  }

  /** The plans in the layout of {@link PlanText}. A statement that no client executed has none. */
  Optional<String> text() {
    List<Place> places =
        IntStream.range(0, scripts.size())
            .boxed()
            .flatMap(this::places)
            .limit(MAX_STATEMENTS)
            .toList();
    String plans =
        places.stream()
            .flatMap(
                place ->
                    explained(place, this::explain)
                        .map(plan -> places.size() == 1 ? plan : heading(place) + plan)
                        .stream())
            .collect(joining("\n"));
    return Optional.of(Texts.cut(plans, PlanText.MAX_CHARACTERS)).filter(text -> !text.isEmpty());
  }

  /**
   * The counts of one execution of each of a script's statements. There are none if a statement
   * cannot be executed again in time.
   */
  Metrics counts(int script) {
    List<Optional<JsonNode>> analysed =
        places(script)
            .filter(place -> clientThatRan(place).isPresent())
            .map(place -> explained(place, indexWork::analyze).flatMap(plan -> plan))
            .toList();
    try {
      return analysed.isEmpty() || analysed.contains(Optional.empty())
          ? Metrics.NONE
          : PlanCounts.sum(
              clients.getFirst().wire(), analysed.stream().flatMap(Optional::stream).toList());
    } catch (SQLException e) {
      throw new LoadFailure("counting a script's buffers", e);
    }
  }

  /**
   * Lists each statement of a script separately. One message can hold several, and EXPLAIN would
   * execute all but the first.
   */
  private Stream<Place> places(int script) {
    List<Command.Sql> commands = scripts.get(script).statements();
    return IntStream.range(0, commands.size())
        .boxed()
        .flatMap(
            command -> {
              List<Command.Sql> parts = SqlScanner.split(withParameters(commands.get(command)));
              return IntStream.range(0, parts.size())
                  .filter(part -> isExplainable(parts.get(part).text()))
                  .mapToObj(part -> new Place(script, command, commands.get(command), part));
            });
  }

  private String heading(Place place) {
    return "%s%s, line %s%s\n"
        .formatted(
            PlanText.HEADING,
            scripts.get(place.script()).name(),
            place.sql().line(),
            place.part() == 0 ? "" : ", statement " + (place.part() + 1));
  }

  private Optional<ScriptClient> clientThatRan(Place place) {
    return clients.stream()
        .filter(
            client -> client.statement(place.script(), place.command()).firstValues().isPresent())
        .findFirst();
  }

  private <T> Optional<T> explained(Place place, Explainer<T> explainer) {
    Optional<ScriptClient> client = clientThatRan(place);
    try {
      return client.isEmpty()
          ? Optional.empty()
          : Optional.of(
              explained(
                  client.get().wire(),
                  client.get().statement(place.script(), place.command()),
                  place.part(),
                  explainer));
    } catch (SQLException | ScriptError _) {
      // The script may have dropped what the statement read. Its plan is then unknown.
      return Optional.empty();
    }
  }

  private <T> T explained(Wire wire, SqlStep step, int part, Explainer<T> explainer)
      throws SQLException {
    List<@Nullable String> values = step.firstValues().orElseThrow();
    if (protocol == Protocol.SIMPLE || values.isEmpty()) {
      return explainer.explain(
          wire,
          SqlScanner.split(step.substitute(values::get)).stream()
              .skip(part)
              .findFirst()
              .orElseThrow(SQLException::new)
              .text());
    }
    String sql = withParameters(step.sql());
    StringJoiner arguments = new StringJoiner(", ", "(", ")");
    for (String value : values) {
      arguments.add(wire.literal(value));
    }
    // Explaining the session's own prepared statement shows whether it has switched to its generic
    // plan.
    List<String> prepared =
        wire.column(
            "SELECT pg_catalog.quote_ident(name) FROM pg_catalog.pg_prepared_statements WHERE statement = "
                + wire.literal(sql));
    if (!prepared.isEmpty()) {
      return explainer.explain(wire, "EXECUTE " + prepared.getFirst() + arguments);
    }
    wire.execute("PREPARE " + OWN_NAME + " AS " + sql);
    try {
      return explainer.explain(wire, "EXECUTE " + OWN_NAME + arguments);
    } finally {
      wire.execute("DEALLOCATE " + OWN_NAME);
    }
  }

  private String explain(Wire wire, String statement) throws SQLException {
    List<String> plan = wire.column("EXPLAIN (COSTS OFF) " + statement);
    return MissingJit.mark(wire, statement)
        + Stream.concat(plan.stream(), indexWork.lines(wire, statement, plan).stream())
            .collect(joining("\n"));
  }

  private static String withParameters(Command.Sql sql) {
    return sql.render(index -> "$" + (index + 1));
  }
}
