package io.pgtrial.cli;

import io.pgtrial.cli.local.LocalSession;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "server",
    description = "Start the service, until interrupted.",
    footer =
        "%nPGTRIAL_DB_URL names the warehouse; without it, one is embedded. PGTRIAL_ADMIN_TOKEN sets the first token.")
final class ServerCommand implements Callable<Integer> {
  @Mixin private PortOption port = new PortOption();

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description =
          "Where to listen; 0.0.0.0 for agents on other hosts. Default: ${DEFAULT-VALUE}.")
  private String bind = LocalSession.LOOPBACK;

  @Override
  public Integer call() throws IOException {
    return UpCommand.serve(new LocalSession.Layout(bind, port.value(), false));
  }
}
