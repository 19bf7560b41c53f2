package io.pgtrial.cli.capture;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.plan.Query;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan that compares two versions on the captured queries.
 *
 * @param role the one that the application acts as
 * @param locale the database's, after its provider and a colon unless that is libc
 * @param conf the path of a {@code postgresql.conf} for both versions
 */
public record CapturedPlan(
    String name,
    String dataset,
    String from,
    String to,
    int rounds,
    Optional<String> role,
    Optional<String> locale,
    Optional<String> conf) {
  /** Matches characters that YAML forbids in quoted text, or folds as line breaks. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

  private static final Pattern LIKE_A_PARAM = Pattern.compile("(?<!\\$)\\$(?=\\{[A-Za-z_]\\w*})");

  public String text(List<Query> queries) {
    StringBuilder list = new StringBuilder();
    for (Query query : queries) {
      list.append(
          "      - name: %s\n        weight: %s\n        text: %s\n"
              .formatted(quote(query.name()), (long) query.weight(), quote(query.text())));
      if (!query.values().getFirst().isEmpty()) {
        list.append("        values:\n");
        query
            .values()
            .forEach(
                values ->
                    list.append(
                        values.stream()
                            .map(CapturedPlan::quote)
                            .collect(joining(", ", "          - [", "]\n"))));
      }
    }
    return """
        # This plan holds values from a server's log, which may be private.
        # Each query's weight is its number of calls there.
        name: %s
        %srounds: %s
        margin: 10%%
        %svariants:
          - {name: %s, postgres: %s}
          - {name: %s, postgres: %s}
        gates:
          - {workload: app, answers: same}
          - {workload: app, statement: "*", max_regression: 25%%}
        on_inconclusive: pass
        workloads:
          - name: app
            type: queries
            dataset: %s
        %s    queries:
        %s"""
        .formatted(
            quote(name),
            list.indexOf("${dollar}") < 0 ? "" : "params: {dollar: $}\n",
            rounds,
            conf.map(path -> "postgresql_conf: {file: " + quote(path) + "}\n").orElse(""),
            quote("pg" + from),
            quote(from),
            quote("pg" + to + (to.equals(from) ? "-again" : "")),
            quote(to),
            quote(dataset),
            role.map(each -> "    role: " + quote(each) + "\n").orElse("")
                + locale.map(CapturedPlan::database).orElse(""),
            list);
  }

  private static String database(String locale) {
    int colon = locale.indexOf(':');
    return "    database: {locale_provider: %s, locale: %s}\n"
        .formatted(
            quote(colon < 0 ? "libc" : locale.substring(0, colon)),
            quote(locale.substring(colon + 1)));
  }

  /**
   * Quotes a text for YAML. Anything that looks like a param is escaped by way of a param, since
   * params are filled in only once.
   */
  private static String quote(@Nullable String text) {
    return text == null
        ? "null"
        : UNPRINTABLE
            .matcher(Json.write(LIKE_A_PARAM.matcher(text).replaceAll("\\${dollar}")))
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
