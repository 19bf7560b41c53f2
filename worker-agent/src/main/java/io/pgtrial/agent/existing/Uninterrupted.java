package io.pgtrial.agent.existing;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Runs clean-up on a thread of its own, which the caller's interrupt cannot reach. */
final class Uninterrupted {
  private Uninterrupted() {}

  static <T> T call(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Thread.ofPlatform()
        .name("clean-up")
        .start(
            () -> {
              try {
                result.complete(work.call());
              } catch (Exception | Error e) {
                result.completeExceptionally(e);
              }
            });
    return result.join();
  }
}
