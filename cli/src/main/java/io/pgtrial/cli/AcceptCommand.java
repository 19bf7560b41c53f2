package io.pgtrial.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "accept",
    description = "Make a run that failed against its history the new normal for later runs.")
final class AcceptCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", description = "The run.")
  private String id = "";

  @Option(names = "--undo", description = "Withdraw the acceptance.")
  private boolean undo;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (undo) {
      server.send(service -> service.withdrawAcceptance(id));
      System.out.println("Run " + id + " is not accepted.");
    } else {
      System.out.println(
          "Run "
              + server.call(service -> service.accept(id)).runId()
              + " is accepted. Later runs are judged against its level.");
    }
    return 0;
  }
}
