package io.pgtrial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.api.run.ReportFormat;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plants one marker in a dump and in a log, and looks for it wherever results go. */
class PrivacyIT {
  private static final String MARKER = "zq7marker";

  private static final String DUMP =
      """
      CREATE TABLE people (id int PRIMARY KEY, secret text UNIQUE, notice interval, CHECK (id < 100 OR secret = '@'));
      INSERT INTO people SELECT n, '@' || n, interval '-8 months' FROM generate_series(1, 50) n;
      CREATE VIEW chosen AS SELECT * FROM people WHERE secret <> '@';
      CREATE FUNCTION complain() RETURNS int LANGUAGE plpgsql AS $$BEGIN RAISE 'bad: %', (SELECT min(secret) FROM people); END$$;
      """;

  /**
   * In turn: it agrees, differs, breaks on 18, and fails on both sides with a row or a value in its
   * error.
   */
  private static final String LOG =
      """
      7 LOG:  statement: SET app.token = '@'
      7 LOG:  duration: 1.0 ms  execute <unnamed>: SELECT * FROM chosen WHERE secret = $1 /* @ */
      7 DETAIL:  Parameters: $1 = '@1'
      7 LOG:  statement: SELECT secret, extract(quarter FROM notice) AS quarter FROM people WHERE secret LIKE '@%'
      7 LOG:  statement: SELECT wal_write, '@' FROM pg_stat_wal
      7 LOG:  statement: INSERT INTO people VALUES (60, '@2')
      7 LOG:  statement: UPDATE people SET id = 200 WHERE id = 3
      7 LOG:  statement: SELECT secret::int FROM people
      7 LOG:  statement: SELECT complain()
      """;

  private static final String MIGRATION =
      """
      rounds: 1
      notify: [{channel: hook, on: always}]
      variants: [{name: before, postgres: 18}, {name: after, postgres: 18, setup: "ALTER TABLE people ADD CHECK (id <> 51)"}]
      workloads: [{type: script, dataset: app, transactions: 1, scripts: [{text: "UPDATE people SET id = 51 WHERE id = 1;"}]}]
      """;

  private final Map<String, String> places = new ConcurrentHashMap<>();

  @Test
  void valuesOfADumpAndALogStayOnTheAgentsHost() throws Exception {
    HttpServer hook =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              places.put(
                  "the notification", new String(exchange.getRequestBody().readAllBytes(), UTF_8));
              exchange.sendResponseHeaders(204, -1);
            });
    hook.start();
    try (Site site = new Site(Machine.withPostgres())) {
      Machine lab = site.lab;
      Stream.of("PGTRIAL_DB_URL", "PGTRIAL_ADMIN_TOKEN")
          .forEach(name -> lab.environment.put(name, site.central.environment.get(name)));
      Files.writeString(lab.folder.resolve("app.sql"), DUMP.replace("@", MARKER));
      Files.writeString(lab.folder.resolve("app.log"), LOG.replace("@", MARKER));

      Machine.Command check =
          lab.start("upgrade-check", "--dump", "app.sql", "--log", "app.log", "--rounds", "1")
              .exits(1);
      assertThat(check.out())
          .contains(
              "other values in the column quarter",
              "app.log:4",
              "Failing row contains (?)",
              "wal_write");
      places.put("the terminal", check.out() + check.err());

      Machine.Command up = lab.start("up", "--port", "0", "--dataset", "app=app.sql");
      URI url = URI.create(up.awaitOutput("is up at (\\S+)"));
      ServiceClient admin = new ServiceClient(url, lab.environment.get("PGTRIAL_ADMIN_TOKEN"));
      admin.putChannel(
          "hook",
          new Channel.Request("http://127.0.0.1:" + hook.getAddress().getPort(), null, null));
      admin.submit("name: migration\n" + MIGRATION, "key");
      await().atMost(Machine.PATIENCE).until(() -> places.containsKey("the notification"));
      assertThat(places.get("the notification")).contains("violates check constraint");

      readEveryRoute(url, admin);
      places.put("the warehouse", String.join("\n", site.client("pg_dump")));
      places.put("the programs' output", up.out() + up.err());
      readTheHome(lab.home);

      assertThat(places.get("the warehouse")).contains("FROM chosen WHERE secret = $1 /* ? */");
      places.forEach((place, text) -> assertThat(text).as(place).doesNotContain(MARKER));
    } finally {
      hook.stop(0);
    }
  }

  /** An admin sees all that a viewer does, and the plans besides. */
  private void readEveryRoute(URI url, ServiceClient admin)
      throws IOException, InterruptedException {
    List<String> paths =
        new ArrayList<>(
            List.of(
                "/runs",
                "/versions",
                "/history",
                "/agents",
                "/api/v1/runs",
                "/api/v1/agents",
                "/api/v1/history"));
    assertThat(admin.runs(List.of()).items())
        .hasSize(2)
        .allSatisfy(
            run -> {
              String api = "/api/v1/runs/" + run.id();
              paths.addAll(
                  List.of(
                      "/runs/" + run.id(),
                      "/runs/new?from=" + run.id(),
                      api,
                      api + "/trials",
                      api + "/events"));
              Stream.of(ReportFormat.values())
                  .forEach(format -> paths.add(api + "/report?format=" + format));
            });
    String token = admin.createToken(new Token.Request("reader", Role.ADMIN, null)).token();
    try (HttpClient http = HttpClient.newHttpClient()) {
      for (String path : paths) {
        HttpResponse<String> response =
            http.send(
                HttpRequest.newBuilder(url.resolve(path))
                    .header("Authorization", "Bearer " + token)
                    .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(path).isEqualTo(200);
        places.put(path, response.body());
      }
    }
  }

  /** Reads the logs and the spool. The datasets are the dump's own copies. */
  private void readTheHome(Path home) throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(each -> home.relativize(each).toString().matches("logs/.*|.*/spool/.*"))
              .toList()) {
        places.put(file.toString(), Files.readString(file));
      }
    }
    assertThat(places.keySet()).anyMatch(name -> name.endsWith("agent.log"));
  }
}
