package io.pgtrial.agent.control;

import io.pgtrial.agent.trial.Listener;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialUpdate;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers an attempt's progress and results in memory, so that a trial never waits for I/O. */
final class Outbox implements Listener {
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

  /** Writes what has gathered to the spool as the next batch. If that fails, it stays gathered. */
  void seal(@Nullable Ending ending) throws IOException {
    synchronized (sealing) {
      Batch batch = gathered(ending);
      if (!batch.equals(new Batch(List.of(), List.of(), null, null))) {
        spool.add(assignment, batches + 1, batch);
        batches++;
        forget(batch);
      }
    }
  }

  private synchronized Batch gathered(@Nullable Ending ending) {
    return new Batch(List.copyOf(trials), List.copyOf(samples), finishedRound, ending);
  }

  private synchronized void forget(Batch sealed) {
    trials.subList(0, sealed.trials().size()).clear();
    samples.subList(0, sealed.samples().size()).clear();
    if (Objects.equals(finishedRound, sealed.finishedRound())) {
      finishedRound = null;
    }
  }
}
