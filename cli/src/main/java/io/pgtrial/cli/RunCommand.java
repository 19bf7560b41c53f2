package io.pgtrial.cli;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Progress;
import io.pgtrial.api.run.Run;
import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.cli.local.Session;
import io.pgtrial.cli.text.ProgressLine;
import io.pgtrial.cli.text.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Run a plan and print the verdicts. An interrupt cancels the run.")
final class RunCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(5);

  @Mixin private PlanOptions planOptions = new PlanOptions();
  @Mixin private ServerOption server = new ServerOption();

  @Option(names = "--json", description = "Print only the JSON report on standard output.")
  private boolean json;

  @Option(
      names = "--detach",
      description = "Print the run's id and return. Needs --server or pgtrial up.")
  private boolean detach;

  @Override
  public Integer call() throws IOException, InterruptedException {
    String plan = planOptions.load().json();
    if (detach && server.remote().isEmpty() && LocalSession.lasting(Home.locate()).isEmpty()) {
      throw Failure.usage(
          "--detach needs a service that stays: start pgtrial up, or give --server");
    }
    try (Session session = server.open(Lifetime.ONE_RUN)) {
      ServiceClient service = session.address().client();
      Run run = submit(service, plan);
      if (detach) {
        System.out.println(json ? Json.pretty(run) : run.id());
        return 0;
      }
      session.own(run.id());
      System.err.println("Run " + run.id());
      Run ended = followOrCancel(session, service, run);
      ShowCommand.print(service.report(run.id().toString()), json);
      if (json && ended.reason() != null) {
        System.err.println("pgtrial: " + Terminal.printable(ended.reason()));
      }
      return requireNonNullElse(ended.outcome(), Outcome.ERROR).exitCode();
    }
  }

  /** An interrupt waits for the answer: without the id, the run could not be cancelled. */
  private static Run submit(ServiceClient service, String plan) {
    try {
      return CompletableFuture.supplyAsync(() -> service.submit(plan, UUID.randomUUID().toString()))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof ServiceException refusal ? refusal : e;
    }
  }

  private static Run followOrCancel(Session session, ServiceClient service, Run run)
      throws InterruptedException {
    try (ProgressLine progress = new ProgressLine()) {
      return follow(session, service, run, progress);
    } catch (InterruptedException _) {
      System.err.println("Cancelling the run");
      return CancelCommand.cancel(service, run.id().toString());
    }
  }

  private static Run follow(
      Session session, ServiceClient service, Run submitted, ProgressLine progress)
      throws InterruptedException {
    Run run = submitted;
    Instant lastAnswer = Instant.now();
    while (!run.status().ended()) {
      session.checkAlive();
      try {
        run = service.run(run.id().toString(), POLL);
        lastAnswer = Instant.now();
        progress.show(run.progress());
      } catch (ServiceException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (!e.isTransient() || lastAnswer.plus(OUTAGE_LIMIT).isBefore(Instant.now())) {
          throw e;
        }
        progress.show(
            new Progress(
                run.progress().trialsDone(), run.progress().trialsTotal(), e.getMessage(), null));
        Thread.sleep(POLL);
      }
    }
    return run;
  }
}
