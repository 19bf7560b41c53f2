package io.pgtrial.cli;

import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.LocalSession;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "up",
    description = "Start a local service, warehouse and agent on loopback, until interrupted.")
final class UpCommand implements Callable<Integer> {
  @Mixin private ConfigOptions configOptions = new ConfigOptions();
  @Mixin private PortOption port = new PortOption();

  @Override
  public Integer call() throws IOException {
    return serve(
        new LocalSession.Layout(
            LocalSession.LOOPBACK, port.value(), true, null, configOptions.additions()));
  }

  static int serve(LocalSession.Layout layout) throws IOException {
    Home home = Home.locate();
    Optional<String> token = ServerOption.token("PGTRIAL_ADMIN_TOKEN");
    try (LocalSession session = LocalSession.serve(home, layout, token)) {
      System.out.printf(
          """
          pgtrial is up at %1$s
            Pages:  %3$s
            API:    %1$s/api/v1/docs
            Token:  %2$s
          Press Ctrl-C to stop.
          """,
          session.address().url(),
          token.isPresent() ? "PGTRIAL_ADMIN_TOKEN" : "in " + home.adminToken(),
          // A server's output goes to a log, which is no place for a link that signs in.
          layout.withAgent()
              ? session.address().client().signInLink()
              : session.address().url() + "/runs");
      session.awaitFailure();
    } catch (InterruptedException _) {
      // An interrupt is the normal way to stop the service.
    }
    return 0;
  }
}
