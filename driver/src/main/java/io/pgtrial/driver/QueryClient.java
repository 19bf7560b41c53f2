package io.pgtrial.driver;

import io.pgtrial.api.Metric;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.Wire;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Executes the user's queries: the next one until it is measured or, in a timed job, a mix of them
 * until the phase is over.
 */
record QueryClient(int number, Wire wire, QuerySet queries, Prng random) implements Client {
  @Override
  public void run(Phase phase) {
    long first = phase.now();
    long done = 0;
    long early = 0;
    if (phase.budget.stop.timed()) {
      // A query's timeouts in a row are one stall, which would otherwise seem as short as the
      // timeout.
      Map<QueryRun, Long> waitingSince = new HashMap<>();
      for (long now = first; !phase.isOver(now) && queries.anyWorks(); now = phase.now()) {
        QueryRun run = queries.choose(random);
        if (run.works()) {
          QueryRun.Attempt attempt = run.executeOnce(wire, random, phase.tally.counts);
          record(attempt, phase);
          if (attempt.timedOut()) {
            long end = phase.now();
            phase.tally.gaveUpAfter(
                end - waitingSince.computeIfAbsent(run, _ -> end - attempt.nanos()));
          } else if (!waitingSince.isEmpty()) {
            waitingSince.remove(run);
          }
          done++;
          early += now < phase.middleNanos ? 1 : 0;
        }
      }
    } else {
      queries.takeNext().measure(wire, took -> record(new QueryRun.Attempt(took, null), phase));
      done = 1;
    }
    phase.worked(first, phase.now());
    phase.ended(number, done, (double) early);
  }

  private void record(QueryRun.Attempt attempt, Phase phase) {
    long end = phase.now();
    long begin = end - attempt.nanos();
    if (attempt.sqlState() == null) {
      phase.tally.succeeded(number, 0, begin, begin, end);
    } else {
      ScriptTally tally = phase.tally.script(0);
      tally.count(Metric.FAILED_TRANSACTIONS);
      Optional.ofNullable(Tally.CONFLICTS.get(attempt.sqlState())).ifPresent(tally::count);
      phase.tally.gaveUpAfter(attempt.nanos());
    }
  }
}
