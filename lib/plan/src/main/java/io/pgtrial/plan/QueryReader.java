package io.pgtrial.plan;

import static java.util.stream.Collectors.toCollection;

import io.pgtrial.api.run.LeftOut;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.SqlScanner;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the {@code queries} of a workload. */
final class QueryReader {
  static final List<String> KEYS = List.of("name", "text", "file", "values", "weight", "locations");

  static final List<String> LEFT_OUT_KEYS = List.of("reason", "calls");
  private static final String WITHHELD = "withheld";

  private static final int MAX_QUERIES = 500;
  private static final int MAX_VALUES = 100;
  private static final int MAX_CHARACTERS = 4 << 20;
  private static final long MAX_WEIGHT = 1_000_000_000_000L;

  /**
   * Statements that begin with these words would end the transaction that undoes a query's writes,
   * or need a special client.
   */
  private static final Set<String> REFUSED =
      Set.of("begin", "start", "commit", "end", "rollback", "abort", "prepare", "copy");

  private QueryReader() {}

  static List<Query> read(Field list) {
    List<Field> items = list.required().items();
    if (items.size() > MAX_QUERIES
        || items.stream().mapToLong(item -> item.get("text").text().orElse("").length()).sum()
            > MAX_CHARACTERS) {
      list.reject(
          "a workload has at most %s queries, of %s MiB together"
              .formatted(MAX_QUERIES, MAX_CHARACTERS >> 20));
      return List.of();
    }
    Map<String, Query> queries = new LinkedHashMap<>();
    for (Field item : items) {
      if (item.expectKeys(KEYS)) {
        Query query =
            new Query(
                item.get("name").name().orElse("query " + (queries.size() + 1)),
                InlineText.of(item.get("file").isPresent() ? item : item.get("text")),
                values(item.get("values")),
                item.get("weight").number(0.000001, MAX_WEIGHT).orElse(1.0),
                locations(item.get("locations")));
        if (queries.putIfAbsent(query.name(), query) != null
            || query.name().equals(Gate.EVERY_STATEMENT)) {
          item.get("name").reject("another query is named \"" + query.name() + "\"");
        }
        if (item.get("text").isPresent()) {
          check(query, item);
        }
      }
    }
    return List.copyOf(queries.values());
  }

  /** A lone value stands for a list of one. */
  private static List<List<@Nullable String>> values(Field lists) {
    if (lists.node() instanceof Node.Scalar(String text, _, _) && text.equals(WITHHELD)) {
      return List.of();
    }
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

  private static List<String> locations(Field list) {
    if (list.items().size() > MAX_VALUES) {
      list.reject("a query has at most " + MAX_VALUES + " locations");
    }
    return list.items().stream().map(item -> item.required().name().orElse("")).toList();
  }

  private static void check(Query query, Field item) {
    if (!query.isWithheld()
        && !query.locations().isEmpty()
        && query.locations().size() != query.values().size()) {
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
      verbs.stream()
          .filter(REFUSED::contains)
          .findFirst()
          .ifPresent(
              verb ->
                  item.reject(
                      "%s: a query runs in a transaction that is rolled back, so it cannot hold %s; use a script"
                          .formatted(query.name(), verb.toUpperCase(Locale.ROOT))));
      NavigableSet<Integer> numbers =
          Lexer.all(query.text()).stream()
              .filter(token -> token.kind() == Token.Kind.PARAMETER)
              .map(Token::number)
              .collect(toCollection(TreeSet::new));
      int needed = numbers.isEmpty() ? 0 : numbers.last();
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

  static List<LeftOut> leftOut(Field list) {
    if (list.items().size() > 100) {
      list.reject("left_out has at most " + 100 + " reasons");
      return List.of();
    }
    return list.items().stream()
        .filter(item -> item.expectKeys(LEFT_OUT_KEYS))
        .map(
            item ->
                new LeftOut(
                    item.get("reason").required().name().orElse(""),
                    item.get("calls").required().number(0, 1_000_000_000_000_000L).orElse(0.0)))
        .toList();
  }
}
