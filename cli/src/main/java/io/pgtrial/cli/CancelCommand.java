package io.pgtrial.cli;

import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Run;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Cancel a run. The trials that it has finished are kept.")
final class CancelCommand implements Callable<Integer> {
  private static final Duration WAIT = Duration.ofSeconds(20);

  @Parameters(paramLabel = "ID", description = "The run.")
  private String id = "";

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Session session = server.open(Lifetime.ONE_COMMAND)) {
      Run run = cancel(session.address().client(), id);
      System.out.println(
          switch (run.status()) {
            case CANCELLED -> "Run " + run.id() + " is cancelled.";
            case COMPLETED, FAILED ->
                "Run " + run.id() + " had already ended: " + run.status() + ".";
            case QUEUED, RUNNING ->
                "Run " + run.id() + " ends when its agent answers or its lease runs out.";
          });
    }
    return 0;
  }

  /** Asks for the run to stop, and waits a while for its agent to do so. */
  static Run cancel(ServiceClient service, String id) {
    service.cancel(id);
    return service.run(id, WAIT);
  }
}
