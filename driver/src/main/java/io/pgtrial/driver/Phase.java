package io.pgtrial.driver;

import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.plan.StopCondition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of work by all clients: a warm-up, a timed run, or one execution. It starts when
 * every client is ready, with an empty schedule, so no backlog carries over from the phase before.
 */
final class Phase {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final int STACK_BYTES = 512 << 10;

  final Tally tally;
  final @Nullable Arrivals arrivals;
  final long transactionsEachClient;

  private final StopCondition stop;
  private final long durationNanos;
  private final CountDownLatch started = new CountDownLatch(1);
  private final AtomicLong firstBegin = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong lastEnd = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** Written before {@code started} opens, which publishes it. */
  private long startNanos;

  Phase(StopCondition stop, @Nullable Arrivals arrivals, Tally tally) {
    this.stop = stop;
    this.arrivals = arrivals;
    this.tally = tally;
    this.durationNanos =
        stop instanceof StopCondition.After(Duration duration)
            ? duration.toNanos()
            : Long.MAX_VALUE;
    this.transactionsEachClient =
        switch (stop) {
          case StopCondition.Once _ -> 1;
          case StopCondition.Transactions(long eachClient) -> eachClient;
          case StopCondition.After _ -> Long.MAX_VALUE;
        };
  }

  /** Nanoseconds since the phase started: the time that all of its methods take and give. */
  long now() {
    return System.nanoTime() - startNanos;
  }

  boolean isOver(long time) {
    return time >= durationNanos || failure.get() != null;
  }

  /** Returns the time of waking. */
  long sleepUntil(long time) throws InterruptedException {
    long now = now();
    for (; now < time; now = now()) {
      LockSupport.parkNanos(time - now);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    return now;
  }

  /** A client reports when its first transaction began and its last one ended. */
  void worked(long begin, long end) {
    firstBegin.accumulateAndGet(begin, Math::min);
    lastEnd.accumulateAndGet(end, Math::max);
  }

  /** Runs the clients to the end, sampling each second, and returns the nanoseconds measured. */
  long run(List<Client> clients, Consumer<Sample> samples) throws InterruptedException {
    CountDownLatch ready = new CountDownLatch(clients.size());
    CountDownLatch finished = new CountDownLatch(clients.size());
    List<Thread> threads = new ArrayList<>();
    Thread.Builder builder =
        clients.size() > Engine.mostPlatformThreads() && arrivals == null
            ? Thread.ofVirtual()
            : Thread.ofPlatform().stackSize(STACK_BYTES).daemon();
    for (Client client : clients) {
      threads.add(
          builder.unstarted(() -> work(client, ready, finished, () -> abort(clients, threads))));
    }
    threads.forEach(Thread::start);
    ready.await();
    startNanos = System.nanoTime();
    started.countDown();

    // The last interval takes in the transactions that were in flight when the duration ended.
    long sampledUntil = 0;
    for (long tick = SECOND; tick < durationNanos; tick += SECOND) {
      // At a low rate, the last arrival can come seconds before the duration ends.
      if (finished.await(tick - now(), TimeUnit.NANOSECONDS)
          && (failure.get() != null || !(stop instanceof StopCondition.After))) {
        break;
      }
      long now = sleepUntil(tick);
      samples.accept(tally.sample(now - sampledUntil));
      sampledUntil = now;
    }
    finished.await();
    Throwable cause = failure.get();
    if (cause != null) {
      throw cause instanceof LoadFailure known
          ? known
          : new LoadFailure("the driver failed: " + cause);
    }

    long elapsed =
        switch (stop) {
          case StopCondition.Once _ -> lastEnd.get() - firstBegin.get();
          case StopCondition.Transactions _ -> lastEnd.get();
          case StopCondition.After _ -> Math.max(lastEnd.get(), durationNanos);
        };
    samples.accept(tally.sample(Math.max(1, elapsed - sampledUntil)));
    return elapsed;
  }

  /** Arrivals that were due before the end and that no client took. */
  double backlog() {
    return arrivals == null ? 0 : arrivals.backlog(Math.min(durationNanos, lastEnd.get()));
  }

  private void work(
      Client client, CountDownLatch ready, CountDownLatch finished, Runnable abortAll) {
    try {
      ready.countDown();
      started.await();
      client.run(this);
    } catch (InterruptedException | RuntimeException | Error e) {
      if (failure.compareAndSet(null, e)) {
        abortAll.run();
      }
    } finally {
      finished.countDown();
    }
  }

  /** The others may be waiting for a lock that the failed client holds, or be asleep. */
  private static void abort(List<Client> clients, List<Thread> threads) {
    clients.forEach(client -> client.wire().abort());
    threads.forEach(Thread::interrupt);
  }
}
