package io.pgtrial.cli;

import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.Session;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description =
        "Remove an ended run for good, with its plan, its results and its points of history.")
final class DeleteCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", description = "The run.")
  private String id = "";

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Session session = server.open(Lifetime.ONE_COMMAND)) {
      session.address().client().delete(id);
    }
    System.out.println("Run " + id + " is deleted.");
    return 0;
  }
}
