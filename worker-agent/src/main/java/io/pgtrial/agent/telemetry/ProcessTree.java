package io.pgtrial.agent.telemetry;

import io.pgtrial.postgres.Processes;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/** Adds up a counter over a postmaster and its children, those that have exited included. */
final class ProcessTree {
  private static final int TRIES = 5;

  private ProcessTree() {}

  /**
   * Sums the counter. The postmaster's figure must include the children that it has reaped. If a
   * child exits meanwhile it would count twice or not at all, so the sum is then taken again.
   */
  static Optional<Double> sum(
      Probe probe, LongFunction<Optional<Double>> postmasters, LongFunction<Optional<Double>> child)
      throws SQLException {
    ProcessHandle postmaster = probe.target.onHost().orElseThrow().postmaster();
    long own = probe.ownBackend();
    for (int attempt = 0; attempt < TRIES; attempt++) {
      List<Long> children =
          Processes.childrenOf(postmaster).stream().filter(pid -> pid != own).toList();
      Optional<Double> sum = postmasters.apply(postmaster.pid());
      for (long pid : children) {
        sum = sum.flatMap(before -> child.apply(pid).map(more -> before + more));
      }
      if (sum.isPresent()) {
        return sum;
      }
    }
    return Optional.empty();
  }
}
