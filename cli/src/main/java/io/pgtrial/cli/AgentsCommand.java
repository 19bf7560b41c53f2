package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.agent.Agent;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.document.Spelling;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "agents", description = "List the agents; drain, resume or remove one.")
final class AgentsCommand implements Runnable {
  private static final String HOST = "A host's name, or an agent's id.";

  @Mixin private ServerOption server = new ServerOption();

  @Mixin private JsonOption json = new JsonOption();

  @Override
  public void run() {
    json.print(server.call(ServiceClient::agents), AgentsCommand::describe);
  }

  @Command(
      name = "drain",
      description = "Let an agent finish its assignment, and give it no new one.")
  void drain(@Parameters(paramLabel = "HOST", description = HOST) String host) {
    change(host, (service, agent) -> service.drain(agent).state().toString());
  }

  @Command(name = "resume", description = "Give a drained agent work again.")
  void resume(@Parameters(paramLabel = "HOST", description = HOST) String host) {
    change(host, (service, agent) -> service.resume(agent).state().toString());
  }

  @Command(name = "remove", description = "Revoke an agent's token. Its results stay.")
  void remove(@Parameters(paramLabel = "HOST", description = HOST) String host) {
    change(
        host,
        (service, agent) -> {
          service.remove(agent);
          return "removed";
        });
  }

  /** Applies a change to each agent of that name. The change returns the agent's new state. */
  private void change(String host, BiFunction<ServiceClient, UUID, String> change) {
    server.send(
        service -> {
          for (Agent agent : named(host, service.agents())) {
            String state = change.apply(service, agent.id());
            System.out.println(
                Terminal.printable("The agent on " + agent.host().name() + " is " + state + "."));
          }
        });
  }

  private static List<Agent> named(String host, List<Agent> all) {
    List<Agent> named =
        all.stream()
            .filter(agent -> agent.host().name().equals(host) || agent.id().toString().equals(host))
            .toList();
    if (named.isEmpty()) {
      List<String> hosts = all.stream().map(agent -> agent.host().name()).limit(50).toList();
      throw Failure.usage(
          "no agent is on the host \"" + host + "\". " + Spelling.suggest(host, hosts));
    }
    return named;
  }

  private static String describe(List<Agent> agents) {
    if (agents.isEmpty()) {
      return "No agents. Start one with pgtrial agent.\n";
    }
    TextTable table = new TextTable("host", "state", "postgres", "last seen", "labels");
    StringBuilder findings = new StringBuilder();
    for (Agent agent : agents) {
      Host host = agent.host();
      String offline = agent.isDrainedAndOffline() ? ", offline" : "";
      String state =
          agent.state() + offline + (agent.runId() == null ? "" : " with " + agent.runId());
      Stream<String> versions = host.postgres().stream().map(Host.Postgres::version);
      String servers = Stream.concat(versions, host.targets().stream()).collect(joining(" "));
      String seen = TextTable.time(agent.lastSeenAt());
      table.add(host.name(), state, servers, seen, TextTable.pairs(host.labels()));
      if (agent.upgrade() != null) {
        findings.append("\n%s: gets no work, since %s".formatted(host.name(), agent.upgrade()));
      }
      for (Finding finding : host.findings()) {
        if (finding.level() != Finding.Level.OK) {
          findings.append(
              "\n%s: %s: %s: %s"
                  .formatted(host.name(), finding.level(), finding.check(), finding.detail()));
        }
      }
    }
    return table + Terminal.printable(findings.isEmpty() ? "" : findings + "\n");
  }
}
