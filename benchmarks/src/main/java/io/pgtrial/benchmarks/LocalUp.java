package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Json;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Run;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Signals;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running {@code pgtrial up}, in a home folder of its own. */
final class LocalUp implements AutoCloseable {
  private static final Pattern UP = Pattern.compile("is up at (\\S+)");

  final ServiceClient service;
  private final Path home;
  private final Process process;

  LocalUp(String pgtrial, Workbench bench) throws IOException {
    String token = Secrets.generate();
    home = bench.newHome();
    ProcessBuilder up =
        new ProcessBuilder(pgtrial, "up", "--port", "0")
            .redirectError(bench.folder.resolve("up.log").toFile());
    up.environment().keySet().removeIf(name -> name.startsWith("PGTRIAL_"));
    up.environment().putAll(Map.of("PGTRIAL_HOME", home.toString(), "PGTRIAL_ADMIN_TOKEN", token));
    process = up.start();
    Matcher url = UP.matcher(String.valueOf(process.inputReader(UTF_8).readLine()));
    if (!url.find()) {
      close();
      throw new IOException(
          "pgtrial up did not start: " + Files.readString(bench.folder.resolve("up.log")));
    }
    service = new ServiceClient(URI.create(url.group(1)), token);
  }

  /** Runs a plan to its end. */
  Report run(String plan) {
    Run run = service.submit(plan, UUID.randomUUID().toString());
    while (!run.status().ended()) {
      run = service.run(run.id().toString(), Duration.ofSeconds(1));
    }
    return Json.MAPPER.treeToValue(service.report(run.id().toString()), Report.class);
  }

  /** The time from a run's submission to its end. */
  static Duration lengthOf(Report report) {
    return Duration.between(report.run().submittedAt(), requireNonNull(report.run().endedAt()));
  }

  /** Signals the service's and the agent's processes, but not their children. */
  void signal(int signal) {
    process.children().forEach(program -> Signals.send(program.pid(), signal));
  }

  /** The warehouse, as its reader. */
  Endpoint warehouse() {
    String url = Json.MAPPER.readTree(home.resolve("service.json")).get("reader_url").asString();
    // The URL holds the password.
    return new Endpoint(url, "pgtrial_reader", "");
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
