package io.pgtrial.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.LeftOut;
import io.pgtrial.plan.LoggedStatements;
import io.pgtrial.plan.Query;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan that compares two versions on a log: on the queries that were captured from it, or
 * by replaying it.
 *
 * @param rounds empty for as many as the gates need
 * @param role the one that the application acts as
 * @param locale the database's, after its provider and a colon unless that is libc
 * @param conf the path of a {@code postgresql.conf} for both versions
 */
public record CapturedPlan(
    String name,
    String dataset,
    String from,
    String to,
    Optional<Integer> rounds,
    Terms terms,
    Optional<String> role,
    Optional<String> locale,
    Optional<String> conf) {
  /** Matches characters that YAML forbids in quoted text, or folds as line breaks. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

  private static final Pattern LIKE_A_PARAM = Pattern.compile("(?<!\\$)\\$(?=\\{[A-Za-z_]\\w*})");

  /** A check goes on to the last of these rounds only while a gate is in doubt. */
  private static final String ROUNDS_WHILE_IN_DOUBT = "{min: 4, max: 40}";

  private static final long LONG_LOG_BYTES = 100 << 20;

  /** What the gates ask of the statements. A part that is empty keeps the plan's default. */
  public record Terms(List<String> accepted, Optional<String> minCoverage) {}

  /** Writes a plan of queries, with the log's values in it. */
  public String text(Capture.Result captured) {
    return "# This plan holds values from a server's log, which may be private.\n"
        + text(
            "queries",
            ROUNDS_WHILE_IN_DOUBT,
            leftOut(captured.untested())
                + "    # Each query's weight is its number of calls in the log.\n    queries:\n"
                + captured.queries().stream().map(CapturedPlan::query).collect(joining()));
  }

  /**
   * Writes a plan that replays the dataset's log, with a verdict each for so many shapes. A round
   * of a long log takes long and says much, so it gets fewer.
   */
  public String replay(int top, long logBytes) {
    return text(
        "replay",
        logBytes > LONG_LOG_BYTES ? "{min: 3, max: 6}" : "{min: 12, max: 36}",
        top == LoggedStatements.MAX_TOP ? "" : "    top: " + top + "\n");
  }

  private String text(String type, String defaultRounds, String ownKeys) {
    String rest =
        """
        rounds: %s
        margin: 10%%
        %svariants:
          - {name: %s, postgres: %s}
          - {name: %s, postgres: %s}
        %sworkloads:
          - name: app
            type: %s
            dataset: %s
        %s%s%s"""
            .formatted(
                rounds.map(String::valueOf).orElse(defaultRounds),
                conf.map(path -> "postgresql_conf: {file: " + quote(path) + "}\n").orElse(""),
                quote("pg" + from),
                quote(from),
                quote("pg" + to + (to.equals(from) ? "-again" : "")),
                quote(to),
                gates(),
                type,
                quote(dataset),
                role.map(each -> "    role: " + quote(each) + "\n").orElse(""),
                locale.map(CapturedPlan::database).orElse(""),
                ownKeys);
    return "name: "
        + quote(name)
        + "\n"
        + (rest.contains("${dollar}") ? "params: {dollar: $}\n" : "")
        + rest;
  }

  private static String query(Query query) {
    return "      - name: %s\n        weight: %s\n%s        locations: %s\n"
        .formatted(
            quote(query.name()), (long) query.weight(), withValues(query), list(query.locations()));
  }

  private String gates() {
    String shared =
        (terms.accepted().isEmpty() ? "" : ", accept: " + list(terms.accepted()))
            + terms.minCoverage().map(share -> ", min_coverage: " + quote(share)).orElse("");
    return """
        gates:
          - {workload: app, answers: same%1$s}
          - {workload: app, statement: "*", max_regression: 25%%%1$s}
        """
        .formatted(shared);
  }

  private static String leftOut(List<LeftOut> untested) {
    return untested.isEmpty()
        ? ""
        : untested.stream()
            .map(
                each ->
                    "      - {reason: %s, calls: %s}\n"
                        .formatted(quote(each.reason()), (long) each.calls()))
            .collect(joining("", "    left_out:\n", ""));
  }

  /** Returns how many bytes a query's text and values take in a plan. */
  static long bytesOf(Query query) {
    return withValues(query).getBytes(UTF_8).length;
  }

  /** Returns how many values a query adds to a plan. Each escape of a param counts as one. */
  static long valuesOf(Query query) {
    return query.values().stream().mapToLong(values -> values.size() + 2).sum()
        + LIKE_A_PARAM.matcher(query.text() + query.values()).results().count();
  }

  private static String withValues(Query query) {
    return "        text: %s\n".formatted(quote(query.text()))
        + (query.values().getFirst().isEmpty()
            ? ""
            : query.values().stream()
                .map(values -> "          - " + list(values) + "\n")
                .collect(joining("", "        values:\n", "")));
  }

  private static String list(List<? extends @Nullable String> texts) {
    return texts.stream().map(CapturedPlan::quote).collect(joining(", ", "[", "]"));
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
