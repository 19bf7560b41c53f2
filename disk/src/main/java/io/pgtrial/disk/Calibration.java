package io.pgtrial.disk;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The timing with which an emulator is as fast as was asked, and what it then delivers. The kernel
 * adds 50 to 300 microseconds to each request, depending on the host and on how deeply its CPUs
 * sleep meanwhile, so the emulator must hold each request for that much less.
 *
 * <p>The delay is set by the quickest quarter of the requests. A host's stalls come and go, and a
 * delay that allowed for them would make the disk faster than asked once they had gone.
 *
 * @param delivered its latencies are means, with any stalls in them
 * @param unstalled the same, with the lower quartiles as its latencies
 */
public record Calibration(Speed asked, Timing timing, Speed delivered, Speed unstalled) {
  /** A latency or a limit that is missed by more than this share does not count as delivered. */
  public static final double TOLERANCE = 0.1;

  private static final double CLOSE_ENOUGH = 0.03;
  private static final int MOST_STEPS = 20;
  private static final int RATE_TRIES = 4;
  private static final int MOST_IN_FLIGHT = 512;
  private static final long SCRATCH_BYTES = 16 << 20;
  private static final Duration LATENCY_STEP = Duration.ofMillis(100);
  private static final Duration RATE_STEP = Duration.ofMillis(300);

  private record Step(long heldNanos, Meter.Latency latency) {}

  private interface Trial {
    Meter.Latency whenHeldFor(long nanos) throws IOException;
  }

  /** Calibrates a disk, which takes a second or two, and leaves it at full speed. */
  public static Calibration of(Emulator emulator, Speed asked)
      throws IOException, InterruptedException {
    emulator.setTiming(Timing.FULL_SPEED);
    try (Meter meter = new Meter(emulator.folder(), SCRATCH_BYTES)) {
      // The emulator's code is compiled while it serves its first few thousand requests.
      meter.readRate(Meter.SMALL_BYTES, 4, LATENCY_STEP);
      Step write =
          approach(
              asked.writeMillis(),
              nanos -> {
                emulator.setTiming(new Timing(0, nanos, 0, 0));
                return meter.writeLatency(LATENCY_STEP);
              });

      Step read =
          approach(
              asked.readMillis(),
              nanos -> {
                emulator.setTiming(new Timing(nanos, 0, 0, 0));
                return meter.readLatency(LATENCY_STEP);
              });

      long iops = requireNonNullElse(asked.iops(), 0L);
      long bytesPerSecond = requireNonNullElse(asked.bytesPerSecond(), 0L);

      // Each limit is measured without the other, which could hide it.
      emulator.setTiming(new Timing(read.heldNanos(), 0, iops, 0));
      Long deliveredIops = delivered(meter, Meter.SMALL_BYTES, 1, iops, asked);
      emulator.setTiming(new Timing(read.heldNanos(), 0, 0, bytesPerSecond));
      Long deliveredBytes =
          delivered(meter, Meter.LARGE_BYTES, Meter.LARGE_BYTES, bytesPerSecond, asked);
      emulator.setTiming(Timing.FULL_SPEED);
      return new Calibration(
          asked,
          new Timing(read.heldNanos(), write.heldNanos(), iops, bytesPerSecond),
          new Speed(read.latency().mean(), write.latency().mean(), deliveredIops, deliveredBytes),
          new Speed(
              read.latency().lowerQuartile(),
              write.latency().lowerQuartile(),
              deliveredIops,
              deliveredBytes));
    }
  }

  /**
   * How much less than the asked latency the emulator holds a read, to allow for the kernel and its
   * own timer.
   */
  public double allowanceMillis() {
    return asked.readMillis() - (double) timing.readNanos() / 1e6;
  }

  /** Corrects the delay by each measurement's error, and returns the best of the steps. */
  private static Step approach(double askedMillis, Trial trial) throws IOException {
    List<Step> steps = new ArrayList<>();
    long held = Math.round(1e6 * Math.max(0, askedMillis - 0.1));
    while (steps.size() < MOST_STEPS) {
      steps.add(new Step(held, trial.whenHeldFor(held)));
      double delivered = steps.getLast().latency().lowerQuartile();
      if (Math.abs(delivered / askedMillis - 1) <= CLOSE_ENOUGH) {
        break;
      }
      held =
          Math.clamp(
              held + Math.round(1e6 * (askedMillis - delivered)), 0, Math.round(1e6 * askedMillis));
    }
    return Collections.min(
        steps,
        Comparator.comparingDouble(step -> Math.abs(step.latency().lowerQuartile() - askedMillis)));
  }

  /**
   * Measures what is delivered of a limit, if there is one, against which each read counts as
   * {@code cost}. It reads with twice as many requests in flight as the rate needs. A busy moment
   * gets another try.
   */
  private static @Nullable Long delivered(Meter meter, int bytes, int cost, long limit, Speed asked)
      throws IOException, InterruptedException {
    if (limit == 0) {
      return null;
    }
    double wanted = (double) limit / cost;
    int inFlight = (int) Math.min(MOST_IN_FLIGHT, 8 + 2 * wanted * asked.readMillis() / 1000);
    // A slow disk needs longer to answer enough requests for a rate.
    Duration length = RATE_STEP.plusMillis(Math.round(4 * asked.readMillis() + 20_000 / wanted));
    double best = 0;
    for (int tries = 0; tries < RATE_TRIES && best < (1 - CLOSE_ENOUGH) * wanted; tries++) {
      best = Math.max(best, meter.readRate(bytes, inFlight, length));
    }
    return Math.round(cost * best);
  }
}
