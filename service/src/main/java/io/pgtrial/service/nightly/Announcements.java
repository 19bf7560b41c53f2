package io.pgtrial.service.nightly;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.plan.Gate;
import io.pgtrial.api.plan.Notify;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.report.Answer;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.service.notes.GateNotes;
import io.pgtrial.service.overload.ConcurrencyLimit;
import io.pgtrial.service.reports.Reports;
import io.pgtrial.service.runs.RunEnded;
import io.pgtrial.service.runs.Runs;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Service;

/**
 * Works out what to tell which channel. A settlement only queues that work, so no report or channel
 * can delay it.
 */
@Service
class Announcements {
  static final String TASK = "announce";

  private final TaskQueue tasks;
  private final Runs runs;
  private final Reports reports;
  private final Outbox outbox;
  private final Environment environment;

  Announcements(
      TaskQueue tasks, Runs runs, Reports reports, Outbox outbox, Environment environment) {
    this.tasks = tasks;
    this.runs = runs;
    this.reports = reports;
    this.outbox = outbox;
    this.environment = environment;
  }

  @EventListener
  void queue(RunEnded ended) {
    tasks.add(TASK, ended.run(), Instant.now());
  }

  void announce(UUID run) {
    Plan plan = ConcurrencyLimit.DOCUMENTS.during(() -> runs.plan(run));
    Run ended = runs.get(run);
    Message message;
    try (var _ = ConcurrencyLimit.REPORTS.acquire(ended.progress().trialsDone())) {
      Report report = reports.of(run);
      message =
          new Message(
              run,
              report.name(),
              requireNonNull(report.outcome()),
              events(report),
              Answer.of(report)
                  + GateNotes.onJoiningHistory(ended, report.gates()).map(" "::concat).orElse(""),
              link("/runs/" + run),
              report.labels());
    }
    send(plan, message);
  }

  void notStarted(Plan plan, String why) {
    send(
        plan,
        new Message(
            null,
            plan.name(),
            Outcome.ERROR,
            List.of(Notify.Event.ERROR),
            why,
            link("/schedules"),
            plan.labels()));
  }

  private void send(Plan plan, Message message) {
    plan.notifications().stream()
        .filter(
            notify ->
                notify.on().contains(Notify.Event.ALWAYS)
                    || !Collections.disjoint(notify.on(), message.events()))
        .map(Notify::channel)
        .distinct()
        .forEach(channel -> outbox.add(channel, message));
  }

  private static List<Notify.Event> events(Report report) {
    boolean regressed =
        report.gates().stream()
                .anyMatch(
                    gate ->
                        gate.kind() == Gate.Kind.MAX_REGRESSION && gate.outcome() == Outcome.FAILED)
            || report.comparisons().stream().anyMatch(row -> row.verdict() == Verdict.WORSE);
    return Stream.of(Notify.Event.values())
        .filter(
            event ->
                switch (event) {
                  case FAILED -> report.outcome() == Outcome.FAILED;
                  case ERROR ->
                      report.outcome() == Outcome.ERROR && report.status() != RunStatus.CANCELLED;
                  case REGRESSION -> regressed;
                  case INCONCLUSIVE -> report.outcome() == Outcome.INCONCLUSIVE;
                  case ALWAYS -> false;
                })
        .toList();
  }

  /**
   * Makes a link from the configured public URL. A request's headers never decide where a link
   * leads.
   */
  private String link(String path) {
    String local =
        "%s://localhost:%s"
            .formatted(
                environment.containsProperty("server.ssl.certificate") ? "https" : "http",
                environment.getProperty("local.server.port"));
    return environment.getProperty("pgtrial.public-url", local).replaceFirst("/+$", "") + path;
  }
}
