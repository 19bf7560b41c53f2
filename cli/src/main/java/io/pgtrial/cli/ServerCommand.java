package io.pgtrial.cli;

import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.launch.ConfigAdditions;
import io.pgtrial.launch.ServiceOrders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      defaultValue = "${env:PGTRIAL_TLS_CERTIFICATE}",
      description =
          "Serve HTTPS with this PEM certificate chain. Default: PGTRIAL_TLS_CERTIFICATE.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      defaultValue = "${env:PGTRIAL_TLS_KEY}",
      description = "Its PEM private key. Default: PGTRIAL_TLS_KEY.")
  private @Nullable Path key;

  @Override
  public Integer call() throws IOException {
    return UpCommand.serve(
        new LocalSession.Layout(
            bind,
            port.value(),
            false,
            certificate == null && key == null
                ? null
                : new ServiceOrders.Tls(readable(certificate), readable(key)),
            ConfigAdditions.NONE));
  }

  private static String readable(@Nullable Path file) {
    if (file == null || !Files.isReadable(file)) {
      throw Failure.usage(
          file == null
              ? "HTTPS needs both --tls-certificate and --tls-key"
              : "cannot read " + file);
    }
    return file.toAbsolutePath().toString();
  }
}
