package io.pgtrial.cli;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.client.Patience;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Run;
import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.cli.local.Session;
import io.pgtrial.cli.text.ProgressLine;
import io.pgtrial.cli.text.Terminal;
import io.pgtrial.launch.ConfigAdditions;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    name = "run",
    description = "Run a plan and print the verdicts. An interrupt cancels the run.")
final class RunCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(5);

  /** Shorter, since a service that has never answered is more likely a wrong URL than a restart. */
  private static final Duration SUBMIT_LIMIT = Duration.ofSeconds(20);

  @Mixin private PlanOptions planOptions = new PlanOptions();
  @Mixin private ServerOption server = new ServerOption();
  @Mixin private ConfigOptions configOptions = new ConfigOptions();
  @Mixin private ReportFiles files = new ReportFiles();

  @Option(names = "--json", description = "Print only the JSON report on standard output.")
  private boolean json;

  @Option(
      names = "--detach",
      description = "Print the run's id and return. Needs --server or pgtrial up.")
  private boolean detach;

  @Option(
      names = "--idempotency-key",
      paramLabel = "KEY",
      description = "Follow the run that this plan started under this key, if there is one.")
  private String idempotencyKey = UUID.randomUUID().toString();

  @Override
  public Integer call() throws IOException, InterruptedException {
    String plan;
    try {
      plan = planOptions.load().json();
    } finally {
      files.removeEarlier();
    }
    checkOptions();
    ConfigAdditions additions = configOptions.additions();
    if (!additions.equals(ConfigAdditions.NONE)
        && (server.remote().isPresent() || LocalSession.lasting(Home.locate()).isPresent())) {
      throw Failure.usage(
          "--dataset and --installation are for the agent that this command starts, and here a service is running already. Give them to pgtrial up, or put them in the agent's config.");
    }
    try (Session session = server.open(Lifetime.ONE_RUN, additions)) {
      ServiceClient service = session.address().client();
      Run run = patience(SUBMIT_LIMIT).untilAnswered(() -> submit(service, plan));
      if (detach) {
        System.out.println(json ? Json.pretty(run) : run.id());
        return 0;
      }
      session.own(run.id());
      System.err.println("Run " + run.id());
      Run ended = followOrCancel(session, service, run);
      JsonNode report =
          patience(OUTAGE_LIMIT)
              .untilAnswered(() -> ShowCommand.fetch(service, run.id().toString(), files));
      ShowCommand.print(report, json);
      if (json && ended.reason() != null) {
        System.err.println("pgtrial: " + Terminal.printable(ended.reason()));
      }
      return requireNonNullElse(ended.outcome(), Outcome.ERROR).exitCode();
    }
  }

  private void checkOptions() throws IOException {
    if (detach && server.remote().isEmpty() && LocalSession.lasting(Home.locate()).isEmpty()) {
      throw Failure.usage(
          "--detach needs a service that stays: start pgtrial up, or give --server");
    }
    if (detach && files.any()) {
      throw Failure.usage(
          "--detach returns before there is a report; write it later with pgtrial show");
    }
    if (!idempotencyKey.matches("\\p{Graph}{1,200}")) {
      throw Failure.usage(
          "--idempotency-key must be 1 to 200 printable ASCII characters without spaces");
    }
    files.prepare();
  }

  /** An interrupt waits for the answer: without the id, the run could not be cancelled. */
  private Run submit(ServiceClient service, String plan) {
    try {
      return CompletableFuture.supplyAsync(() -> service.submit(plan, idempotencyKey)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof ServiceException refusal ? refusal : e;
    }
  }

  private static Run followOrCancel(Session session, ServiceClient service, Run submitted)
      throws IOException, InterruptedException {
    String id = submitted.id().toString();
    try (ProgressLine progress = new ProgressLine()) {
      Patience patience = new Patience(OUTAGE_LIMIT, outage -> progress.log(waiting(outage)));
      Run run = submitted;
      while (!run.status().ended()) {
        run =
            patience.untilAnswered(
                () -> {
                  session.checkAlive();
                  return service.run(id, POLL);
                });
        progress.show(run.progress());
      }
      return run;
    } catch (InterruptedException _) {
      System.err.println("Cancelling the run");
      return patience(SUBMIT_LIMIT).untilAnswered(() -> CancelCommand.cancel(service, id));
    }
  }

  private static Patience patience(Duration limit) {
    return new Patience(limit, outage -> System.err.println(waiting(outage)));
  }

  private static String waiting(ServiceException outage) {
    return Terminal.printable(outage.getMessage() + "; trying again");
  }
}
