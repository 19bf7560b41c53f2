package io.pgtrial.service.overload;

import io.pgtrial.plan.Plan;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * A weighted semaphore for work that needs much of the heap or of the warehouse. Never wait for a
 * permit inside a transaction, since that would hold a connection.
 */
public final class ConcurrencyLimit {
  /**
   * Documents are parsed one at a time. That usually takes milliseconds, but a short one can expand
   * to every limit.
   */
  public static final ConcurrencyLimit DOCUMENTS = new ConcurrencyLimit(1);

  /**
   * Reports are weighed by their trials. There is room for the largest run, and for small ones
   * beside it.
   */
  public static final ConcurrencyLimit REPORTS =
      new ConcurrencyLimit(Plan.MAX_TRIALS + Plan.MAX_TRIALS / 10);

  /** A permit is given back by closing it, which must happen exactly once. */
  public interface Permit extends AutoCloseable {
    @Override
    void close();
  }

  private final int capacity;
  private final Semaphore free;

  public ConcurrencyLimit(int capacity) {
    this.capacity = capacity;
    this.free = new Semaphore(capacity);
  }

  public Permit acquire(int weight) {
    int permits = Math.min(weight, capacity);
    free.acquireUninterruptibly(permits);
    return () -> free.release(permits);
  }

  public <T> T during(Supplier<T> work) {
    try (var _ = acquire(1)) {
      return work.get();
    }
  }

  /** Estimates how many threads are waiting for a permit. */
  public int waiting() {
    return free.getQueueLength();
  }
}
