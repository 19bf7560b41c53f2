package io.pgtrial;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.document.Bounds;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each limit, against a real service on its smallest heap. It exits if that runs out. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LimitsIT {
  private static final String START = "name: a\nvariants: [{postgres: 18}]\n";
  private static final String VALIDATE = "POST /plans/validate";
  private static final int NEARLY_ALL = Bounds.MAX_BYTES - 20_000;

  @AutoClose private final Machine machine = Machine.withPostgres();

  @AutoClose
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String url;

  LimitsIT() throws IOException {
    machine.environment.putAll(Map.of("PGTRIAL_HEAP", "256MB", "PGTRIAL_ADMIN_TOKEN", "token"));
    url = machine.start("server", "--port", "0").awaitOutput("is up at (\\S+)");
  }

  static Stream<Arguments> requestsPastALimit() {
    String sweep = "clients: [" + many(1000, "%s", ", ") + "]";
    return Stream.of(
        past("8 MiB", VALIDATE, () -> "#".repeat(3 * Bounds.MAX_BYTES)),
        past("more than 32 deep", VALIDATE, () -> fill("[")),
        past(
            "more than 32 deep",
            VALIDATE,
            () ->
                "a0: &a0 x\n"
                    + IntStream.range(1, 500)
                        .mapToObj(n -> "a%s: &a%s [*a%s]\n".formatted(n, n, n - 1))
                        .collect(joining())),
        past("200000 values", VALIDATE, () -> "{\"name\": [" + fill("0,") + "0]}"),
        past("200000 values", VALIDATE, () -> fill("- 0\n")),
        past(
            "8 MiB of text",
            VALIDATE,
            () -> "a: &a " + "x".repeat(4 << 20) + "\nb: [" + "*a, ".repeat(100_000) + "]"),
        past(
            "8 MiB of text",
            VALIDATE,
            () -> "params: {a: " + "x".repeat(1 << 20) + "}\nname: " + "${a}".repeat(100_000)),
        past(
            "200000 values",
            VALIDATE,
            () ->
                "params: {a: ["
                    + "1, ".repeat(50_000)
                    + "]}\nworkloads:\n"
                    + "- ${a}\n".repeat(50_000)),
        past(
            "unknown param",
            VALIDATE,
            () ->
                "params: {"
                    + many(50_000, "p%s: 1", ", ")
                    + "}\nname: "
                    + "${q}".repeat(1_000_000)),
        past(
            "unknown key",
            VALIDATE,
            () -> "? " + "k".repeat(4 << 20) + "\n: [" + "1, ".repeat(150_000) + "]"),
        past(
            "200 variants",
            VALIDATE,
            () -> "variants: [{postgres: 18, matrix: {" + many(16, "s%s: [1, 2, 3]", ", ") + "}}]"),
        past("1000 scenarios", VALIDATE, () -> workload("type: tpcb, scale: [1, 2], " + sweep)),
        past("limit is 50000", VALIDATE, () -> workload("type: tpcb, " + sweep) + "rounds: 10000"),
        past("from 1 to 10000", VALIDATE, () -> workload("type: tpcb, clients: 1000000")),
        past(
            "10000 variants and scenarios",
            VALIDATE,
            () ->
                workload("type: tpcb, " + sweep)
                    + "gates:\n"
                    + "- {workload: tpcb, min: 1}\n".repeat(30_000)),
        past(
            "500000 settings",
            VALIDATE,
            () -> workload("type: tpcb, " + sweep + ", setup: " + "a;".repeat(90_000))),
        past(
            "500000 settings",
            VALIDATE,
            () ->
                "settings: {"
                    + many(90_000, "s%s: 1", ", ")
                    + "}\nvariants: ["
                    + many(200, "{postgres: v%s}", ", ")
                    + "]"),
        past("100000 statements", VALIDATE, () -> workload("type: tpcb, setup: " + fill("a;"))),
        past("at most 1 MiB", VALIDATE, () -> script(fill("a;"))),
        past("10000 commands", VALIDATE, () -> script("a;".repeat(500_000))),
        past(
            "from 1 to 10000",
            VALIDATE,
            () ->
                workload(
                    "type: script, clients: 0, scripts: ["
                        + many(50, "{text: " + "a;".repeat(10_000) + "}", ", ")
                        + "]")),
        past("more than 100 deep", VALIDATE, () -> script("\\set a " + "(".repeat(200_000))),
        past("1000 parts", VALIDATE, () -> script("\\set a " + "1+".repeat(100_000))),
        past("200 levels", VALIDATE, () -> script("\\if 1\n\n ".repeat(20_000))),
        past(
            "500 queries",
            VALIDATE,
            () ->
                workload(
                    "type: queries, queries: [" + many(50_000, "{text: SELECT %s}", ", ") + "]")),
        past(
            "lists of values",
            VALIDATE,
            () ->
                workload(
                    "type: queries, queries: [{text: SELECT $1, values: ["
                        + many(90_000, "[%s]", ", ")
                        + "]}]")),
        past(
            "MiB together",
            VALIDATE,
            () -> workload("type: queries, queries: [{text: " + fill("a;") + "}]")),
        past(
            "2000",
            VALIDATE,
            () ->
                workload("type: tpcb") + "postgresql_conf: |\n" + many(400_000, "  s%s = 1\n", "")),
        past(
            "100000 statements",
            VALIDATE,
            () ->
                "variants: [{postgres: 18, during: {at: 1s, sql: "
                    + fill("a;")
                    + "}}]\nworkloads: [{type: tpcb}]"),
        past(
            "1000 scenarios",
            VALIDATE,
            () -> workload("type: tpcb, disk: [" + many(10_000, "%s0us", ", ") + "]")),
        past(
            "20 channels",
            VALIDATE,
            () ->
                workload("type: tpcb") + "notify: [" + many(50_000, "{channel: c%s}", ", ") + "]"),
        past(
            "4 MiB",
            "PUT /schedules/a",
            () -> "{\"cron\": \"0 2 * * *\", \"plan\": \"" + fill("#") + "\"}"),
        past(
            "url must be",
            "PUT /channels/a",
            () -> "{\"url\": \"http://127.0.0.1/" + fill("a") + "\"}"),
        past("200000 values", "PUT /capacity", () -> "service,plan\n" + fill("a,b\n")),
        past("10000 characters", "PUT /capacity", () -> "service,plan\n" + fill(",")),
        past("10000 runs", "POST /imports", () -> fill("transaction type: a\n")),
        past(
            "Token count",
            "POST /imports",
            () -> "{\"labels\": {" + many(600_000, "\"%s\":\"\"", ",") + "}}"),
        past(
            "65536 characters",
            VALIDATE,
            () -> workload("type: tpcb") + "labels: {a: " + "x".repeat(70_000) + "}"),
        past("from 1 to 1000", "GET /runs?limit=1001", () -> ""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("requestsPastALimit")
  void refusalNamesTheLimit(String limit, String route, Supplier<String> body) {
    HttpResponse<String> response = send(route, body.get()).join();

    assertThat(response.statusCode()).isIn(400, 413);
    assertThat(response.body()).contains(limit);
  }

  @Test
  void largePlansWithinTheLimitsAreReadEvenWhenTheyComeTogether() {
    String plan =
        workload(
            "type: tpcb, clients: ["
                + many(20, "%s", ", ")
                + "], setup: "
                + many(20_000, "INSERT INTO t SELECT %s || '" + "é€".repeat(70) + "';", " "));

    assertThat(Stream.generate(() -> send(VALIDATE, plan)).limit(6).toList())
        .extracting(response -> response.join().statusCode())
        .contains(200)
        .isSubsetOf(200, 429);
  }

  /** As curl sends it, unless it is told the content type. */
  private CompletableFuture<HttpResponse<String>> send(String route, String body) {
    String[] parts = route.split(" ", 2);
    return http.sendAsync(
        HttpRequest.newBuilder(URI.create(url + "/api/v1" + parts[1]))
            .method(parts[0], HttpRequest.BodyPublishers.ofString(body))
            .headers(
                "Authorization",
                "Bearer token",
                "Content-Type",
                "application/x-www-form-urlencoded")
            .timeout(Machine.PATIENCE)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static Arguments past(String limit, String route, Supplier<String> body) {
    return Arguments.of(limit, route, body);
  }

  private static String workload(String keys) {
    return START + "workloads: [{" + keys + "}]\n";
  }

  private static String script(String text) {
    return workload("type: script, scripts: [{text: '" + text + "'}]");
  }

  private static String fill(String piece) {
    return piece.repeat(NEARLY_ALL / piece.length());
  }

  /** The piece for each number from 1. */
  private static String many(int count, String piece, String between) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(number -> piece.replace("%s", String.valueOf(number)))
        .collect(joining(between));
  }
}
