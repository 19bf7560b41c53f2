package io.pgtrial.driver;

import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;

/** Passes on the share of a long piece of work that is done, every few seconds. */
public final class Progress implements DoubleConsumer {
  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final DoubleConsumer listener;
  private long last = System.nanoTime();

  private Progress(DoubleConsumer listener) {
    this.listener = listener;
  }

  /** The consumer that is returned also ends the work if its thread has been interrupted. */
  public static DoubleConsumer atTimes(DoubleConsumer listener) {
    return new Progress(listener);
  }

  @Override
  public void accept(double share) {
    if (Thread.currentThread().isInterrupted()) {
      throw new LoadFailure("the work was interrupted");
    }
    if (System.nanoTime() - last > PERIOD_NANOS) {
      last = System.nanoTime();
      listener.accept(share);
    }
  }
}
