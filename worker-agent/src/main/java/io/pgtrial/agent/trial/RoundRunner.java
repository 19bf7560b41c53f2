package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.plan.Rounds;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Schedule;
import io.pgtrial.api.plan.Slo;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialStatus;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** Runs a schedule's trials in order. One that fails does not keep the next from running. */
final class RoundRunner {
  /** A search tries no rate at which a trial would see fewer transactions. */
  private static final int LEAST_ARRIVALS = 10;

  private final Rounds rounds;
  private final Preparation preparation;
  private final DriverSource driver;
  private final Listener listener;
  private int trials;

  RoundRunner(Rounds rounds, Preparation preparation, DriverSource driver, Listener listener) {
    this.rounds = rounds;
    this.preparation = preparation;
    this.driver = driver;
    this.listener = listener;
  }

  void run(List<Schedule.Entry> entries, Looks looks)
      throws IOException, SQLException, InterruptedException {
    Forecast forecast =
        new Forecast(
            entries.stream().filter(entry -> preparation.whyUnsupported(entry).isEmpty()).toList());
    for (List<Schedule.Entry> round :
        entries.stream()
            .collect(groupingBy(Schedule.Entry::round, TreeMap::new, toList()))
            .values()) {
      int number = round.getFirst().round();
      // Asked before the next round, not after the last, so that a resumed attempt asks too.
      if (rounds.mayStopEarlyAfter(number - 1) && looks.settledAfter(number - 1)) {
        return;
      }
      for (Schedule.Entry entry : round) {
        run(entry, forecast);
      }
      listener.roundFinished(number);
    }
  }

  private void run(Schedule.Entry entry, Forecast forecast)
      throws IOException, SQLException, InterruptedException {
    Optional<String> whyUnsupported = preparation.whyUnsupported(entry);
    if (whyUnsupported.isPresent()) {
      Instant now = Instant.now();
      listener.trial(
          TrialUpdate.started(++trials, entry, now)
              .ended(TrialEnd.unmeasured(TrialStatus.UNSUPPORTED, whyUnsupported.get()), now));
      return;
    }
    Instant start = Instant.now();
    Instant expectedEnd = start.plus(forecast.timeLeft());
    TrialEnd first = runTrial(entry, entry.scenario(), expectedEnd);
    if (entry.scenario().searchesRate()) {
      search(entry, first.metrics(), expectedEnd);
    }
    forecast.took(entry, Duration.between(start, Instant.now()));
  }

  private void search(Schedule.Entry entry, Metrics unlimited, Instant expectedEnd)
      throws IOException, SQLException, InterruptedException {
    double tps = unlimited.get(Metric.TPS).orElse(0.0);
    if (tps == 0) {
      return;
    }
    Slo slo = requireNonNull(entry.scenario().slo());
    RateSearch search =
        new RateSearch(tps, LEAST_ARRIVALS * 1000 / unlimited.get(Metric.ELAPSED_MS).orElseThrow());
    for (OptionalDouble rate = search.nextRate(); rate.isPresent(); rate = search.nextRate()) {
      TrialEnd end = runTrial(entry, entry.scenario().atRate(rate.getAsDouble()), expectedEnd);
      if (end.status() == TrialStatus.FAILED) {
        return;
      }
      if (end.evidence().flags().contains(Evidence.PAUSED)) {
        search.repeat();
      } else {
        search.record(
            Capacity.achieved(end.status(), end.evidence()) && slo.isMetBy(end.metrics()));
      }
    }
  }

  /** The scenario is the entry's own, or a step of its search. */
  private TrialEnd runTrial(Schedule.Entry planned, Scenario scenario, Instant expectedEnd)
      throws IOException, SQLException, InterruptedException {
    listener.activity(
        "round %s of %s%s: %s on %s"
            .formatted(
                planned.round(),
                rounds.min() < rounds.max() ? "at most " : "",
                rounds.max(),
                scenario.title(),
                planned.variant().name()),
        Duration.between(Instant.now(), expectedEnd));
    Driver warm = driver.get(preparation.empty(planned.variant()));
    return Turns.take(
            List.of(
                new ReportedTrial(++trials, preparation.setup(planned, scenario), warm, listener)))
        .getFirst();
  }
}
