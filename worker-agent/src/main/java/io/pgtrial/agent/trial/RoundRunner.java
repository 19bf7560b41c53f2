package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.target.ExistingData;
import io.pgtrial.agent.target.PageCache;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.document.Durations;
import io.pgtrial.api.plan.Rounds;
import io.pgtrial.api.plan.Schedule;
import io.pgtrial.api.run.TrialStatus;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a schedule's trials in order. One that fails does not keep the next from running. */
record RoundRunner(
    Rounds rounds,
    Preparation preparation,
    PageCache pageCache,
    WarmDriver driver,
    ExistingData existingData,
    Listener listener,
    Looks looks) {

  void run(List<Schedule.Entry> entries) throws IOException, SQLException, InterruptedException {
    Forecast forecast =
        new Forecast(
            entries.stream().filter(entry -> preparation.whyUnsupported(entry).isEmpty()).toList());
    for (int index = 0; index < entries.size(); index++) {
      Schedule.Entry entry = entries.get(index);
      // Asked before the next round, not after the last, so that a resumed attempt asks too.
      if ((index == 0 || entries.get(index - 1).round() != entry.round())
          && rounds.mayStopEarlyAfter(entry.round() - 1)
          && looks.settledAfter(entry.round() - 1)) {
        return;
      }
      Optional<String> whyUnsupported = preparation.whyUnsupported(entry);
      if (whyUnsupported.isPresent()) {
        Instant now = Instant.now();
        listener.trial(
            TrialUpdate.started(index + 1, entry, now)
                .ended(TrialEnd.unmeasured(TrialStatus.UNSUPPORTED, whyUnsupported.get()), now));
      } else {
        listener.activity(
            "round %s of %s%s: %s on %s"
                .formatted(
                    entry.round(),
                    rounds.min() < rounds.max() ? "at most " : "",
                    rounds.max(),
                    entry.scenario().title(),
                    entry.variant().name()),
            forecast.timeLeft());
        forecast.took(entry, runTrial(index + 1, entry));
      }
      if (index + 1 == entries.size() || entries.get(index + 1).round() != entry.round()) {
        listener.roundFinished(entry.round());
      }
    }
  }

  /** Returns how long it took. */
  private Duration runTrial(int number, Schedule.Entry entry)
      throws IOException, SQLException, InterruptedException {
    TrialProcedure procedure =
        new TrialProcedure(
            entry,
            preparation.inEffect(entry.variant()),
            preparation.testbedFor(entry),
            pageCache,
            driver.get(preparation.emptyTestbedFor(entry)),
            existingData
                .startOf(entry.scenario().dataset())
                .map(DatasetConfig::versionedName)
                .orElse(null));
    TrialUpdate started = TrialUpdate.started(number, entry, Instant.now());
    listener.trial(started);

    AtomicInteger seconds = new AtomicInteger();
    Duration timeout = entry.scenario().timeout();
    TrialEnd end;
    try {
      end =
          TimeLimit.run(
              timeout,
              () ->
                  procedure.run(
                      sample ->
                          listener.sample(sample.numbered(number, seconds.incrementAndGet()))));
    } catch (TimeoutException _) {
      end =
          TrialEnd.unmeasured(
              TrialStatus.FAILED,
              "it ran past the workload's timeout of " + Durations.format(requireNonNull(timeout)));
    } catch (ExecutionException e) {
      end =
          TrialEnd.unmeasured(
              TrialStatus.FAILED, AssignmentRunner.explain(requireNonNull(e.getCause())));
    }
    Instant endedAt = Instant.now();
    listener.trial(started.ended(end, endedAt));
    return Duration.between(started.startedAt(), endedAt);
  }
}
