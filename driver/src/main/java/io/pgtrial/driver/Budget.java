package io.pgtrial.driver;

import io.pgtrial.api.plan.StopCondition;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What is left of a stop condition. A job that is measured in slices spends it bit by bit. */
final class Budget {
  final StopCondition stop;

  /** Each client writes its own element while a phase runs. */
  private final long[] transactionsLeft;

  private long nanosLeft;

  Budget(StopCondition stop, int clients) {
    this.stop = stop;
    this.nanosLeft =
        stop instanceof StopCondition.After(Duration duration)
            ? duration.toNanos()
            : Long.MAX_VALUE;
    this.transactionsLeft = new long[clients];
    Arrays.fill(
        transactionsLeft,
        switch (stop) {
          case StopCondition.Once _ -> 1;
          case StopCondition.Transactions(long eachClient) -> eachClient;
          case StopCondition.After _ -> Long.MAX_VALUE;
        });
  }

  long nanosLeft() {
    return nanosLeft;
  }

  /** The length of the next slice. It takes in a remainder of less than half of itself. */
  long nextSliceNanos(@Nullable Duration length) {
    return length == null || nanosLeft - length.toNanos() < length.toNanos() / 2
        ? nanosLeft
        : length.toNanos();
  }

  long transactionsLeft(int client) {
    return transactionsLeft[client];
  }

  void spendTransactions(int client, long transactions) {
    transactionsLeft[client] -= transactions;
  }

  void spendNanos(long nanos) {
    if (stop instanceof StopCondition.After) {
      nanosLeft -= nanos;
    }
  }

  boolean isSpent() {
    return nanosLeft <= 0 || Arrays.stream(transactionsLeft).allMatch(left -> left == 0);
  }
}
