package io.pgtrial.api;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** Latency histograms: nanoseconds to three significant digits, in HdrHistogram's encoding. */
public final class Latencies {
  public static final int SIGNIFICANT_DIGITS = 3;

  private static final double NANOS_PER_MILLI = 1e6;

  private Latencies() {}

  /** Creates a histogram that resizes itself to hold whatever is added. */
  public static Histogram empty() {
    return new Histogram(SIGNIFICANT_DIGITS);
  }

  public static double millis(double nanos) {
    return nanos / NANOS_PER_MILLI;
  }

  public static double percentileMillis(Histogram histogram, double percentile) {
    return millis((double) histogram.getValueAtPercentile(percentile));
  }

  /** Returns the mean, the percentiles and the maximum, or no metrics if the histogram is empty. */
  public static Metrics summarize(Histogram histogram) {
    if (histogram.getTotalCount() == 0) {
      return Metrics.NONE;
    }
    Metrics metrics = Metrics.NONE.with(Metric.LATENCY_MEAN_MS, millis(histogram.getMean()));
    for (Metric metric : Metric.percentiles()) {
      metrics = metrics.with(metric, percentileMillis(histogram, metric.percentile()));
    }
    return metrics;
  }

  /** Encodes a histogram in HdrHistogram's compressed form, as base64. */
  public static String encode(Histogram histogram) {
    ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
    int length = histogram.encodeIntoCompressedByteBuffer(buffer);
    return Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length));
  }

  /** Reverses {@link #encode}, and throws {@link IllegalArgumentException} for any other text. */
  public static Histogram decode(String encoded) {
    try {
      return Histogram.decodeFromCompressedByteBuffer(
          ByteBuffer.wrap(Base64.getMimeDecoder().decode(encoded)), 0);
    } catch (DataFormatException | RuntimeException e) {
      throw new IllegalArgumentException("not a compressed HdrHistogram in base64", e);
    }
  }
}
