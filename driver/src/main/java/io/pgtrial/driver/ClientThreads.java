package io.pgtrial.driver;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A thread for each of a session's clients, kept from one phase to the next. The kernel places a
 * thread by its recent load, so new threads would begin each slice on the wrong cores.
 */
final class ClientThreads implements AutoCloseable {
  private static final int STACK_BYTES = 512 << 10;
  private final List<ExecutorService> threads;

  ClientThreads(int clients, boolean openLoop) {
    boolean virtual = clients > Engine.mostPlatformThreads() && !openLoop;
    Thread.Builder builder =
        virtual ? Thread.ofVirtual() : Thread.ofPlatform().stackSize(STACK_BYTES).daemon();
    threads =
        Stream.generate(() -> Executors.newSingleThreadExecutor(builder.factory()))
            .limit(clients)
            .toList();
    // Batch scheduling is left off for an open loop, which must wake on time, and for a few
    // clients, which find idle cores.
    if (!virtual && !openLoop && clients > Runtime.getRuntime().availableProcessors()) {
      threads.forEach(thread -> thread.execute(BatchScheduling::adopt));
    }
  }

  void run(int client, Runnable work) {
    threads.get(client).execute(work);
  }

  /** Interrupts whatever the threads are doing, and ends them. */
  @Override
  public void close() {
    threads.forEach(ExecutorService::shutdownNow);
  }
}
