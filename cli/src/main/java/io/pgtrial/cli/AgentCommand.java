package io.pgtrial.cli;

import io.pgtrial.cli.local.Address;
import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.cli.local.Program;
import io.pgtrial.launch.AgentOrders;
import io.pgtrial.launch.ConfigAdditions;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "agent",
    description = "Start an agent, until interrupted.",
    footer =
        "%nThe first start enrols with PGTRIAL_TOKEN. Later ones use the token that the agent got then.")
final class AgentCommand implements Callable<Integer> {
  @Mixin private ServerOption server = new ServerOption();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Default: agent.yaml in PGTRIAL_HOME, if it exists.")
  private @Nullable String config;

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description = "Default: the config's, or the machine's name.")
  private @Nullable String host;

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "Add a label for plans to match.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException {
    Home home = Home.locate();
    try (Program agent = Program.agent(orders(home), ProcessBuilder.Redirect.INHERIT)) {
      System.out.println(
          "The agent on " + agent.awaitReady(String.class) + " is up. Press Ctrl-C to stop.");
      Program.awaitFailure(List.of(agent));
    } catch (InterruptedException _) {
      // An interrupt is the normal way to stop the agent.
    }
    return 0;
  }

  private AgentOrders orders(Home home) throws IOException {
    Optional<Address> local =
        server.remote().isPresent() ? Optional.empty() : LocalSession.lasting(home);
    URI url =
        server
            .remote()
            .or(() -> local.map(Address::url))
            .orElseThrow(
                () -> Failure.usage("give the service's URL with --server or PGTRIAL_SERVER"));
    String token =
        local.map(Address::token).or(() -> ServerOption.token("PGTRIAL_TOKEN")).orElse(null);
    return new AgentOrders(
        home.folder().toString(), url, false, token, config, host, labels, ConfigAdditions.NONE);
  }
}
