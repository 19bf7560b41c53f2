package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A warehouse, and services on it that run as {@code pgtrial server} does, in its 512 MB heap. */
public final class Replicas implements AutoCloseable {
  private static final Pattern UP = Pattern.compile("is up at (\\S+)");

  final Endpoint warehouse;

  /** A client for each service, with the admin token. */
  final List<ServiceClient> services = new ArrayList<>();

  private final Server server;
  private final String secret = Secrets.generate();
  private final List<String> urls = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();

  public Replicas(ProcessBuilder pgtrial, Installation postgres, Path folder, int count)
      throws IOException {
    Cluster cluster = new Cluster(postgres, Account.forHome(folder), folder.resolve("warehouse"));
    cluster.create(secret, true);
    server = cluster.start(Map.of("shared_buffers", "512MB", "max_wal_size", "4GB"));
    warehouse = new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, secret);
    pgtrial.command().addAll(List.of("server", "--port", "0"));
    pgtrial.environment().put("PGTRIAL_HOME", folder.toString());
    pgtrial.environment().put("PGTRIAL_ADMIN_TOKEN", secret);
    pgtrial
        .environment()
        .put("PGTRIAL_DB_URL", warehouse.url() + "?user=postgres&password=" + secret);
    Path log = folder.resolve("services.log");
    pgtrial.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    while (processes.size() < count) {
      processes.add(pgtrial.start());
    }
    for (Process process : processes) {
      Matcher url = UP.matcher(String.valueOf(process.inputReader(UTF_8).readLine()));
      if (!url.find()) {
        close();
        throw new IOException("a service did not start: " + Files.readString(log));
      }
      urls.add(url.group(1));
      services.add(new ServiceClient(URI.create(url.group(1)), secret));
    }
  }

  /** Starts replicas of the checkout's command, in a new folder of the bench. */
  static Replicas of(String pgtrial, Workbench bench, int count) throws IOException {
    Path folder = Folders.create(bench.folder.resolve("replicas-" + UUID.randomUUID()));
    return new Replicas(new ProcessBuilder(pgtrial), bench.postgres, folder, count);
  }

  /** Starts a real agent of the instance class {@code benchmark}. */
  Process startAgent(String pgtrial, Workbench bench) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            pgtrial, "agent", "--server", urls.getFirst(), "--label", "instance_class=benchmark");
    command.environment().put("PGTRIAL_HOME", bench.newHome().toString());
    command.environment().put("PGTRIAL_TOKEN", secret);
    Path log = bench.folder.resolve("agent.log");
    Process agent = command.redirectError(log.toFile()).start();
    if (agent.inputReader(UTF_8).readLine() == null) {
      throw new IOException("the agent did not start: " + Files.readString(log));
    }
    return agent;
  }

  /** Kills a replica with SIGKILL. */
  void kill(int replica) {
    processes.get(replica).children().forEach(ProcessHandle::destroyForcibly);
  }

  /** Whether a replica still runs. A service exits if it runs out of heap. */
  boolean isAlive(int replica) {
    return processes.get(replica).isAlive();
  }

  long count(String query) throws SQLException {
    return Long.parseLong(warehouse.value(query).orElseThrow());
  }

  @Override
  public void close() {
    processes.forEach(Process::destroy);
    processes.forEach(process -> process.onExit().join());
    server.close();
  }
}
