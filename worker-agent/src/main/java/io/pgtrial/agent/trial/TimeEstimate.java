package io.pgtrial.agent.trial;

import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Schedule;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Estimates the time left from how long each scenario's trials have taken so far. */
final class TimeEstimate {
  /** The assumed cost of a restart, until a trial has been timed. */
  private static final Duration OVERHEAD = Duration.ofMillis(700);

  private static final int USUAL_SEARCH_TRIALS = 7;

  private static final class Share {
    private final Duration guess;
    private int left;
    private int done;
    private Duration spent = Duration.ZERO;

    Share(Scenario scenario) {
      guess =
          scenario
              .leastDuration()
              .plus(OVERHEAD)
              .multipliedBy(scenario.searchesRate() ? USUAL_SEARCH_TRIALS : 1);
    }
  }

  private final Map<String, Share> shares = new HashMap<>();

  TimeEstimate(List<Schedule.Entry> entries) {
    entries.forEach(entry -> shareOf(entry).left++);
  }

  /** Records how long some trials of one scenario took together. */
  void took(List<Schedule.Entry> entries, Duration together) {
    if (!entries.isEmpty()) {
      Share share = shareOf(entries.getFirst());
      share.left -= entries.size();
      share.done += entries.size();
      share.spent = share.spent.plus(together);
    }
  }

  /** Leaves a scenario out of the estimate, since it will have no more trials. */
  void drop(Scenario scenario) {
    shares.remove(scenario.title());
  }

  Duration timeLeft() {
    return shares.values().stream()
        .map(
            share ->
                (share.done == 0 ? share.guess : share.spent.dividedBy(share.done))
                    .multipliedBy(share.left))
        .reduce(Duration.ZERO, Duration::plus);
  }

  private Share shareOf(Schedule.Entry entry) {
    return shares.computeIfAbsent(entry.scenario().title(), _ -> new Share(entry.scenario()));
  }
}
