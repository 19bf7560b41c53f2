package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.TrialEnd;

/**
 * Foresees whether a server would checkpoint during a sliced round. Its timer runs on while it is
 * suspended, and the kernel goes on writing its pages during the other variants' turns, so slices
 * would spread a checkpoint's cost over all variants.
 */
final class CheckpointForecast {
  /** A server that only reads writes less WAL than this for each transaction. */
  private static final int LEAST_WAL_BYTES_OF_A_WRITER = 10;

  private static final int LEAST_BYTES_OF_A_RECORD = 64;

  private CheckpointForecast() {}

  /** Whether a checkpoint is likely, judging by what the variant did in the pilot round. */
  static boolean expectsOne(
      ServerSettings settings, TrialEnd pilot, double loadMillis, int variants) {
    Metrics metrics = pilot.metrics();
    if (metrics.count(Metric.WAL_BYTES)
        < LEAST_WAL_BYTES_OF_A_WRITER * metrics.count(Metric.TRANSACTIONS)) {
      return false;
    }
    return metrics.count(Metric.CHECKPOINTS) > 0
        || 1000 * loadMillis * variants >= settings.number("checkpoint_timeout")
        || walBytes(settings, pilot, loadMillis)
            >= settings.number("max_wal_size")
                / (1 + settings.number("checkpoint_completion_target"));
  }

  /**
   * Estimates the WAL that the load writes. Until a checkpoint, each page of the dataset goes into
   * the WAL in full at most once.
   */
  private static double walBytes(ServerSettings settings, TrialEnd pilot, double loadMillis) {
    Metrics metrics = pilot.metrics();
    double scale = loadMillis / metrics.get(Metric.ELAPSED_MS).orElseThrow();
    double pages = (double) metrics.count(Metric.WAL_FULL_PAGES) * settings.number("block_size");
    double records =
        Math.max(
            (double) metrics.count(Metric.WAL_BYTES) - pages,
            (double) (LEAST_BYTES_OF_A_RECORD * metrics.count(Metric.WAL_RECORDS)));
    return scale * records
        + Math.min(
            scale * pages, (double) requireNonNullElse(pilot.evidence().data().datasetBytes(), 0L));
  }
}
