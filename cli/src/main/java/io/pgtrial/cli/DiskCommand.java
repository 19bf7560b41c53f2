package io.pgtrial.cli;

import io.pgtrial.disk.BlockDevice;
import io.pgtrial.disk.Meter;
import io.pgtrial.document.Durations;
import io.pgtrial.document.Sizes;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "disk", description = "Find the figures of a real volume.")
final class DiskCommand {
  private static final long MEGABYTE = 1 << 20;
  private static final long LEAST_BYTES = 16 * MEGABYTE;

  /** This queue depth is enough for a million IOPS at a quarter of a millisecond. */
  private static final int SMALL_IN_FLIGHT = 256;

  private static final int LARGE_IN_FLIGHT = 64;

  @Command(
      name = "measure",
      description = "Measure the volume under a folder, and print the disk: line that imitates it.",
      footer =
          "%nIt loads the volume to its limits for a few seconds, through a scratch file that no kill can leave behind. Other work on the volume slows down meanwhile, and lowers the figures.")
  void measure(
      @Parameters(
              paramLabel = "PATH",
              description = "A folder on the volume that you may write to.")
          Path folder,
      @Option(
              names = "--size",
              defaultValue = "1GB",
              paramLabel = "SIZE",
              description =
                  "Of the scratch file, which should exceed the device's cache. Default: ${DEFAULT-VALUE}.")
          String size,
      @Option(
              names = "--duration",
              defaultValue = "2s",
              paramLabel = "DURATION",
              description = "Of each of the four measurements. Default: ${DEFAULT-VALUE}.")
          String duration)
      throws IOException, InterruptedException {
    long bytes = Sizes.parse(size).orElse(0L);
    if (bytes < LEAST_BYTES) {
      throw Failure.usage("--size takes a size of at least 16MB, with its unit");
    }
    Duration length =
        Durations.parse(duration)
            .filter(Duration::isPositive)
            .orElseThrow(() -> Failure.usage("--duration takes a time with its unit, such as 2s"));
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw Failure.usage(
          folder
              + " is not a folder that you may write to. Name one on the mounted volume, not its device.");
    }
    FileStore store = Files.getFileStore(folder);
    if (store.getUsableSpace() < 2 * bytes) {
      throw Failure.notDone(
          "%s has only %s free, and the scratch file may take at most half of that. Give a smaller --size."
              .formatted(folder, Figures.bytes((double) store.getUsableSpace())));
    }
    Optional<BlockDevice> device = BlockDevice.under(folder);
    System.err.printf(
        "Measuring %s on %s with a scratch file of %s.%s%n",
        store.type(),
        device.map(BlockDevice::name).orElse(store.name()),
        Figures.bytes((double) bytes),
        device.isPresent()
            ? ""
            : " It has no block device, so the figures may be those of a cache.");
    try (Meter meter = new Meter(folder, bytes)) {
      String read = latency(meter.readLatency(length).mean());
      String write = latency(meter.writeLatency(length).mean());
      String iops =
          rounded(Math.max(100, meter.readRate(Meter.SMALL_BYTES, SMALL_IN_FLIGHT, length)));
      double large = meter.readRate(Meter.LARGE_BYTES, LARGE_IN_FLIGHT, length);
      String megabytes = rounded(Math.max(1, large * Meter.LARGE_BYTES / MEGABYTE));
      Optional<String> readAhead = device.flatMap(BlockDevice::readAheadKilobytes);
      System.out.printf(
          "disk: {latency: %s, write_latency: %s, iops: %s, throughput: %sMB%s}%n",
          read, write, iops, megabytes, readAhead.map(", read_ahead: %skB"::formatted).orElse(""));
    } catch (IOException e) {
      throw Failure.notDone("cannot measure " + folder + " by direct I/O: " + e.getMessage());
    }
  }

  /** Writes a latency within the range that a plan accepts, 10us to 100ms. */
  private static String latency(double millis) {
    return rounded(Math.clamp(1000 * millis, 10, 100_000)) + "us";
  }

  /** A whole number with three significant digits. */
  private static String rounded(double value) {
    return new BigDecimal(Math.round(value), new MathContext(3)).toPlainString();
  }
}
