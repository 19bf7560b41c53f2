package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.INCIDENTAL;
import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.TEXT;
import static io.pgtrial.document.ValueType.anyOf;
import static io.pgtrial.document.ValueType.mapping;
import static io.pgtrial.document.ValueType.number;

import io.pgtrial.api.run.LeftOut;
import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.SqlScanner;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code queries} of a workload. */
final class QueryReader {

  private static final int MAX_QUERIES = 500;
  private static final int MAX_VALUES = 100;
  private static final int MAX_CHARACTERS = 4 << 20;

  /**
   * Statements that begin with these words would end the transaction that undoes a query's writes,
   * or need a special client.
   */
  private static final Set<String> REFUSED =
      Set.of("begin", "start", "commit", "end", "rollback", "abort", "prepare", "copy");

  private static final Keys KEYS =
      new Keys()
          .with(
              InlineText.FILE, Key.of("text", TEXT, "SQL, with $1, $2 and so on for the values."));
  private static final Key<String> NAME = KEYS.add("name", ValueType.NAME, "Default: the file's.");
  private static final Key<List<List<@Nullable String>>> VALUES =
      KEYS.add(
          "values",
          anyOf(
              field -> Optional.of(values(field)), Map.of("type", "array", "maxItems", MAX_VALUES)),
          "One list for each execution.");
  private static final Key<Double> WEIGHT =
      KEYS.add(
          Key.of(
                  "weight",
                  number(0.000001, 1_000_000_000_000L),
                  "How often the application executes it, relative to the others.")
              .orElse(1));
  private static final Key<List<String>> LOCATIONS =
      KEYS.add(
          "locations",
          ValueType.NAME.list().atMost(MAX_VALUES, "a query has at most %s locations"),
          "Where each list of values was logged, such as postgresql.log:12.");

  private static final Key<String> REASON =
      Key.of("reason", ValueType.NAME, "Why they were left out.", REQUIRED);
  private static final Key<Double> CALLS =
      Key.of(
          "calls",
          number(0, 1_000_000_000_000_000L),
          "In the unit of the queries' weights.",
          REQUIRED);

  static final Key<List<Query>> QUERIES =
      Key.of(
              "queries",
              InlineText.listOf(KEYS).readBy(QueryReader::read).where("maxItems", MAX_QUERIES),
              "The statements, each of which gets a verdict.",
              REQUIRED)
          .shapedBy(
              queries ->
                  queries.stream()
                      .map(query -> List.of(query.text(), query.values(), query.weight()))
                      .toList());
  static final Key<List<LeftOut>> LEFT_OUT =
      Key.of(
          "left_out",
          mapping(
                  new Keys().with(REASON, CALLS),
                  given ->
                      new LeftOut(given.find(REASON).orElse(""), given.find(CALLS).orElse(0.0)))
              .list()
              .atMost(100, "left_out has at most %s reasons"),
          "The application's calls that none of the queries stands for. They count against the coverage.",
          INCIDENTAL);

  private QueryReader() {}

  private static Optional<List<Query>> read(Field list) {
    List<Field> items = list.items();
    if (items.size() > MAX_QUERIES
        || items.stream().mapToLong(item -> item.get("text").text().orElse("").length()).sum()
            > MAX_CHARACTERS) {
      list.reject(
          "a workload has at most %s queries, of %s MiB together"
              .formatted(MAX_QUERIES, MAX_CHARACTERS >> 20));
      return Optional.empty();
    }
    Map<String, Query> queries = new LinkedHashMap<>();
    for (Given item : items.stream().flatMap(each -> KEYS.read(each).stream()).toList()) {
      Query query =
          new Query(
              item.find(NAME).orElse("query " + (queries.size() + 1)),
              InlineText.ofItem(item),
              item.find(VALUES).orElse(List.of(List.of())),
              item.get(WEIGHT),
              item.find(LOCATIONS).orElse(List.of()));
      if (queries.putIfAbsent(query.name(), query) != null
          || query.name().equals(Gate.EVERY_STATEMENT)) {
        item.reject(NAME, "another query is named \"" + query.name() + "\"");
      }
      if (item.mapping().get("text").isPresent()) {
        check(query, item.mapping());
      }
    }
    return Optional.of(List.copyOf(queries.values()));
  }

  /** A lone value stands for a list of one. */
  private static List<List<@Nullable String>> values(Field lists) {
    if (lists.items().size() > MAX_VALUES) {
      lists.reject("a query has at most " + MAX_VALUES + " lists of values");
    }
    List<List<@Nullable String>> all = new ArrayList<>();
    for (Field list : lists.items()) {
      List<@Nullable String> values = new ArrayList<>();
      (list.node() instanceof Node.Sequence ? list.items() : List.of(list))
          .forEach(value -> values.add(value.text().orElse(null)));
      all.add(values);
    }
    return all.isEmpty() ? List.of(List.of()) : all;
  }

  private static void check(Query query, Field item) {
    if (!query.locations().isEmpty() && query.locations().size() != query.values().size()) {
      item.get("locations")
          .reject(query.name() + " needs one location for each list of values, or none");
    }
    try {
      List<String> verbs =
          SqlScanner.split(query.text()).stream()
              .map(statement -> Lexer.verb(statement.text()))
              .toList();
      if (verbs.stream().allMatch("set"::equals)) {
        item.reject(query.name() + " has no statement to measure");
      }
      Optional<String> refused = verbs.stream().filter(REFUSED::contains).findFirst();
      if (refused.isPresent()) {
        item.reject(
            "%s: a query runs in a transaction that is rolled back, so it cannot hold %s; use a script"
                .formatted(query.name(), refused.get().toUpperCase(Locale.ROOT)));
      }
      List<Integer> numbers =
          Lexer.all(query.text()).stream()
              .filter(token -> token.kind() == Token.Kind.PARAMETER)
              .map(Token::number)
              .toList();
      int needed = numbers.stream().reduce(0, Math::max);
      if (numbers.contains(0)
          || query.values().stream().anyMatch(values -> values.size() != needed)) {
        item.get("values")
            .reject(
                "%s has %s, numbered from $1, so each list of values needs as many"
                    .formatted(query.name(), needed == 1 ? "1 parameter" : needed + " parameters"));
      }
    } catch (ScriptError e) {
      item.reject(query.name() + ", " + e.getMessage());
    }
  }
}
