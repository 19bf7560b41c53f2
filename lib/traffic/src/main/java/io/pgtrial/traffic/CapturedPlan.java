package io.pgtrial.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.LeftOut;
import io.pgtrial.plan.Query;
import io.pgtrial.privacy.SqlMask;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan that compares two versions on the captured queries.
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

  /** What the gates ask of the statements. A part that is empty keeps the plan's default. */
  public record Terms(List<String> accepted, Optional<String> minCoverage) {}

  /** Writes the plan with the log's values in it. */
  public String text(Capture.Result captured) {
    return "# This plan holds values from a server's log, which may be private.\n"
        + text(captured, CapturedPlan::withValues);
  }

  /** Writes the plan with placeholders, for an agent that has the other plan as a file. */
  public String textWithoutValues(Capture.Result captured) {
    return text(
        captured,
        query ->
            "        text: %s\n        values: withheld\n"
                .formatted(quote(SqlMask.statement(query.text()))));
  }

  private String text(Capture.Result captured, Function<Query, String> textAndValues) {
    String rest =
        """
        rounds: %s
        margin: 10%%
        %svariants:
          - {name: %s, postgres: %s}
          - {name: %s, postgres: %s}
        %sworkloads:
          - name: app
            type: queries
            dataset: %s
        %s%s%s    # Each query's weight is its number of calls in the log.
            queries:
        %s"""
            .formatted(
                rounds.map(String::valueOf).orElse(ROUNDS_WHILE_IN_DOUBT),
                conf.map(path -> "postgresql_conf: {file: " + quote(path) + "}\n").orElse(""),
                quote("pg" + from),
                quote(from),
                quote("pg" + to + (to.equals(from) ? "-again" : "")),
                quote(to),
                gates(),
                quote(dataset),
                role.map(each -> "    role: " + quote(each) + "\n").orElse(""),
                locale.map(CapturedPlan::database).orElse(""),
                leftOut(captured.untested()),
                captured.queries().stream()
                    .map(
                        query ->
                            "      - name: %s\n        weight: %s\n%s        locations: %s\n"
                                .formatted(
                                    quote(query.name()),
                                    (long) query.weight(),
                                    textAndValues.apply(query),
                                    list(query.locations())))
                    .collect(joining()));
    return "name: "
        + quote(name)
        + "\n"
        + (rest.contains("${dollar}") ? "params: {dollar: $}\n" : "")
        + rest;
  }

  /** Returns this plan without its {@code postgresql.conf}, so that it refers to no file. */
  public CapturedPlan withoutConf() {
    return new CapturedPlan(name, dataset, from, to, rounds, terms, role, locale, Optional.empty());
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
