package io.pgtrial.agent.control;

import io.pgtrial.agent.trial.Listener;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialUpdate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers an attempt's progress and results in memory, so that a trial never waits for I/O. */
final class Outbox implements Listener {
  /** Keeps a batch well under the service's limit, however fast trials end. */
  private static final int MAX_TRIALS_IN_A_BATCH = 50;

  private final Assignment assignment;
  private final Spool spool;

  /** Held while a batch is written, which keeps the numbers in order. */
  private final Object sealing = new Object();

  private final List<TrialUpdate> trials = new ArrayList<>();
  private final List<Sample> samples = new ArrayList<>();
  private @Nullable Integer finishedRound;
  private int batches;

  private String activity = "starting";
  private @Nullable Instant expectedEnd;

  Outbox(Assignment assignment, Spool spool) {
    this.assignment = assignment;
    this.spool = spool;
  }

  @Override
  public synchronized void activity(String activity, @Nullable Duration timeLeft) {
    this.activity = activity;
    this.expectedEnd = timeLeft == null ? null : Instant.now().plus(timeLeft);
  }

  @Override
  public synchronized void trial(TrialUpdate update) {
    trials.add(update);
  }

  @Override
  public synchronized void sample(Sample sample) {
    samples.add(sample);
  }

  @Override
  public synchronized void roundFinished(int round) {
    finishedRound = round;
  }

  synchronized Heartbeat heartbeat() {
    return new Heartbeat(
        activity,
        expectedEnd == null
            ? null
            : Math.max(0, Duration.between(Instant.now(), expectedEnd).toSeconds()));
  }

  /** Hands what has gathered to the spool, as the next batches. */
  void seal(@Nullable Ending ending) {
    synchronized (sealing) {
      for (boolean last = false; !last; ) {
        Batch batch = take(ending);
        last = batch.trials().size() < MAX_TRIALS_IN_A_BATCH;
        if (!batch.equals(new Batch(List.of(), List.of(), null, null))) {
          spool.add(assignment, ++batches, batch);
        }
      }
    }
  }

  /** Samples, a round's end and the attempt's must not come before the trials that they follow. */
  private synchronized Batch take(@Nullable Ending ending) {
    List<TrialUpdate> first = trials.subList(0, Math.min(trials.size(), MAX_TRIALS_IN_A_BATCH));
    List<TrialUpdate> taken = List.copyOf(first);
    first.clear();
    if (taken.size() == MAX_TRIALS_IN_A_BATCH) {
      return new Batch(taken, List.of(), null, null);
    }
    Batch batch = new Batch(taken, List.copyOf(samples), finishedRound, ending);
    samples.clear();
    finishedRound = null;
    return batch;
  }
}
