package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.agent.Agent;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.Session;
import io.pgtrial.document.Spelling;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "agents", description = "List the agents; drain, resume or remove one.")
final class AgentsCommand implements Callable<Integer> {
  private static final String HOST = "A host's name, or an agent's id.";

  @Mixin private ServerOption server = new ServerOption();

  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    json.print(server.call(ServiceClient::agents), AgentsCommand::describe);
    return 0;
  }

  @Command(
      name = "drain",
      description = "Let an agent finish its assignment, and give it no new one.")
  void drain(@Parameters(paramLabel = "HOST", description = HOST) String host)
      throws IOException, InterruptedException {
    change(host, (service, agent) -> service.drain(agent).state().toString());
  }

  @Command(name = "resume", description = "Give a drained agent work again.")
  void resume(@Parameters(paramLabel = "HOST", description = HOST) String host)
      throws IOException, InterruptedException {
    change(host, (service, agent) -> service.resume(agent).state().toString());
  }

  @Command(name = "remove", description = "Revoke an agent's token. Its results stay.")
  void remove(@Parameters(paramLabel = "HOST", description = HOST) String host)
      throws IOException, InterruptedException {
    change(
        host,
        (service, agent) -> {
          service.remove(agent);
          return "removed";
        });
  }

  /** Applies a change to each agent of that name. The change returns the agent's new state. */
  private void change(String host, BiFunction<ServiceClient, UUID, String> change)
      throws IOException, InterruptedException {
    try (Session session = server.open(Lifetime.ONE_COMMAND)) {
      ServiceClient service = session.address().client();
      List<Agent> all = service.agents();
      List<Agent> named =
          all.stream()
              .filter(
                  agent -> agent.host().name().equals(host) || agent.id().toString().equals(host))
              .toList();
      if (named.isEmpty()) {
        throw Failure.usage(
            "no agent is on the host \""
                + host
                + "\". "
                + Spelling.suggest(
                    host, all.stream().map(agent -> agent.host().name()).limit(50).toList()));
      }
      named.forEach(
          agent ->
              System.out.println(
                  Terminal.printable(
                      "The agent on "
                          + agent.host().name()
                          + " is "
                          + change.apply(service, agent.id())
                          + ".")));
    }
  }

  private static String describe(List<Agent> agents) {
    if (agents.isEmpty()) {
      return "No agents. Start one with pgtrial agent.\n";
    }
    TextTable table = new TextTable("host", "state", "postgres", "last seen", "labels");
    StringBuilder findings = new StringBuilder();
    for (Agent agent : agents) {
      Host host = agent.host();
      table.add(
          host.name(),
          agent.state()
              + (agent.isDrainedAndOffline() ? ", offline" : "")
              + (agent.runId() == null ? "" : " with " + agent.runId()),
          Stream.concat(
                  host.postgres().stream().map(Host.Postgres::version), host.targets().stream())
              .collect(joining(" ")),
          TextTable.time(agent.lastSeenAt()),
          TextTable.pairs(host.labels()));
      if (agent.upgrade() != null) {
        findings.append("\n%s: gets no work, since %s".formatted(host.name(), agent.upgrade()));
      }
      host.findings().stream()
          .filter(finding -> finding.level() != Finding.Level.OK)
          .forEach(
              finding ->
                  findings.append(
                      "\n%s: %s: %s: %s"
                          .formatted(
                              host.name(), finding.level(), finding.check(), finding.detail())));
    }
    return table + Terminal.printable(findings.isEmpty() ? "" : findings + "\n");
  }
}
