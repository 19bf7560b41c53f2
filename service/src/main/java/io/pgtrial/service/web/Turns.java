package io.pgtrial.service.web;

import io.pgtrial.api.plan.Plan;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Makes work that needs much of the heap, or of the warehouse, wait its turn. Never wait for one
 * inside a transaction.
 */
public final class Turns {
  /** Reading a document takes milliseconds as a rule, but a short one can expand to every limit. */
  public static final Turns DOCUMENTS = new Turns(1);

  /** Counted in trials: room for the largest run, and for small ones beside it. */
  public static final Turns REPORTS = new Turns(Plan.MAX_TRIALS + Plan.MAX_TRIALS / 10);

  /** Close it once. */
  public interface Turn extends AutoCloseable {
    @Override
    void close();
  }

  private final int capacity;
  private final Semaphore free;

  public Turns(int capacity) {
    this.capacity = capacity;
    this.free = new Semaphore(capacity);
  }

  public Turn take(int weight) {
    int permits = Math.min(weight, capacity);
    free.acquireUninterruptibly(permits);
    return () -> free.release(permits);
  }

  public <T> T during(Supplier<T> work) {
    try (var _ = take(1)) {
      return work.get();
    }
  }

  /** About how many threads are waiting for a turn. */
  public int waiting() {
    return free.getQueueLength();
  }
}
