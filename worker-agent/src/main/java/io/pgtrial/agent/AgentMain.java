package io.pgtrial.agent;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.control.AgentLoop;
import io.pgtrial.agent.control.HostReport;
import io.pgtrial.agent.control.Registration;
import io.pgtrial.agent.control.Spool;
import io.pgtrial.agent.target.Datasets;
import io.pgtrial.agent.trial.AssignmentRunner;
import io.pgtrial.api.launch.AgentOrders;
import io.pgtrial.api.launch.Lifeline;
import io.pgtrial.api.launch.LockFile;
import io.pgtrial.api.launch.Secrets;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installations;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.TimeZone;
import org.slf4j.LoggerFactory;

/** Puts an agent together and runs it. */
public final class AgentMain {
  /** How long the previous agent may take to finish shutting down. */
  private static final Duration HANDOVER = Duration.ofSeconds(30);

  private AgentMain() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    // pgjdbc makes the JVM's time zone the session's, and datasets must be equal on every host.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    Lifeline lifeline = new Lifeline();
    try {
      run(lifeline.awaitOrders(AgentOrders.class), lifeline);
    } catch (IOException | RuntimeException e) {
      String cause =
          e instanceof FileSystemException || e.getMessage() == null
              ? e.toString()
              : e.getMessage();
      LoggerFactory.getLogger(AgentMain.class).error("the agent stops: {}", cause);
      lifeline.failed(cause);
      System.exit(1);
    }
  }

  private static void run(AgentOrders orders, Lifeline lifeline)
      throws IOException, InterruptedException {
    Path home = Path.of(orders.home()).toRealPath();
    AgentConfig config = AgentConfig.load(orders);
    String host = requireNonNullElse(config.host(), HostReport.machineName());
    // An identity and a spool belong to one service, so the local agent keeps its own.
    Path state =
        Folders.create(
            orders.local()
                ? home.resolve("agent")
                : home.resolve("agents").resolve(folderName(host)));
    Path data =
        config.dataDirectory() == null
            ? state
            : Folders.create(config.dataDirectory()).toRealPath();

    try (var _ =
        LockFile.acquire(data.resolve("agent.lock"), HANDOVER)
            .orElseThrow(() -> new IOException("another agent is using " + data))) {
      Installations installations =
          new Installations(home, config.installations(), config.mayInstall());
      Datasets datasets = new Datasets(data, Account.forHome(home));
      HostReport report = new HostReport(host, config.labels(), data, installations, datasets);
      Registration registration =
          Registration.establish(orders, state.resolve("enrolment.json"), report);
      AgentLoop loop =
          new AgentLoop(
              registration,
              new Spool(state.resolve("spool")),
              new AssignmentRunner(config, host, installations, datasets));
      Runtime.getRuntime().addShutdownHook(Thread.ofPlatform().unstarted(loop::shutDown));
      lifeline.ready(host);
      loop.run();
    }
  }

  private static String folderName(String host) {
    return host.matches("\\w[\\w.-]{0,63}") ? host : Secrets.sha256(host);
  }
}
