package io.pgtrial.driver;

import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.Wire;
import java.util.function.LongConsumer;

/**
 * Executes the user's queries: the next one until it is measured or, in a timed job, a mix of them
 * until the phase is over.
 */
record QueryClient(int number, Wire wire, QuerySet queries, Prng random) implements Client {
  @Override
  public void run(Phase phase) {
    long first = phase.now();
    LongConsumer record =
        took -> {
          long end = phase.now();
          phase.tally.succeeded(number, 0, end - took, end - took, end);
        };
    long done = 0;
    long early = 0;
    if (phase.budget.stop.timed()) {
      for (long now = first; !phase.isOver(now) && queries.anyWorks(); now = phase.now()) {
        QueryRun run = queries.choose(random);
        if (run.works()) {
          run.executeOnce(wire, random, phase.tally.counts, record);
          done++;
          early += now < phase.middleNanos ? 1 : 0;
        }
      }
    } else {
      queries.takeNext().measure(wire, record);
      done = 1;
    }
    phase.worked(first, phase.now());
    phase.ended(number, done, (double) early);
  }
}
