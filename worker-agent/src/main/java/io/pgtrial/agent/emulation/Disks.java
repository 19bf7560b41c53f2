package io.pgtrial.agent.emulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.security.auth.module.UnixSystem;
import io.pgtrial.agent.config.EmulationConfig;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.disk.Calibration;
import io.pgtrial.disk.Emulator;
import io.pgtrial.disk.Speed;
import io.pgtrial.document.Spelling;
import io.pgtrial.plan.Disk;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Processes;
import io.pgtrial.report.Figures;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A run's emulated disks. One emulator serves for all of them, and starts when the first is needed.
 */
public final class Disks implements Closeable {
  /** The default of Linux, which cloud images keep. */
  private static final long DEFAULT_READ_AHEAD_BYTES = 128 << 10;

  /**
   * A disk that reaches less than this share of a limit is unsupported. The report notes any
   * smaller shortfall.
   */
  private static final double LEAST_SHARE_OF_LIMIT = 0.5;

  static final String NEEDS_ROOT =
      "Run the agent as root, or give its config a disk_command; deploy/systemd has one.";

  private final EmulationConfig config;
  private final Path folder;
  private final Map<Speed, Calibration> calibrations = new HashMap<>();
  private @Nullable Emulator emulator;
  private @Nullable String whyNoEmulator;

  /**
   * The disks' files and mount points go in a folder under {@code data}, unless a {@code
   * disk_command} chooses another.
   */
  public Disks(EmulationConfig config, Path data) {
    this.config = config;
    this.folder = data.resolve("disks");
  }

  /** Removes the mounts and loop devices that a killed emulator left. */
  public void removeLeftovers() throws IOException {
    if (config.diskCommand() != null || (isRoot() && Files.exists(folder))) {
      Emulator.removeLeftovers(command());
    }
  }

  /**
   * Measures the disk, and says why this host cannot deliver it, if that is so. An unknown name is
   * a {@link RunFailure}.
   */
  Optional<String> whyUnsupported(Disk disk) throws IOException {
    Speed asked = speed(resolve(disk));
    Optional<String> noEmulator = start();
    if (noEmulator.isPresent()) {
      return noEmulator;
    }
    Speed delivered = calibration(asked).unstalled();
    LongFunction<String> inBytes = bytes -> Figures.bytes((double) bytes) + " a second";
    return missedLatency("read", asked.readMillis(), delivered.readMillis())
        .or(() -> missedLatency("write", asked.writeMillis(), delivered.writeMillis()))
        .or(() -> missedLimit(asked.iops(), delivered.iops(), iops -> iops + " IOPS"))
        .or(() -> missedLimit(asked.bytesPerSecond(), delivered.bytesPerSecond(), inBytes))
        .map(
            miss ->
                "this host cannot deliver the disk %s: %s. Ask for a slower disk, or use a faster or idler host."
                    .formatted(disk.label(), miss));
  }

  /** Starts the emulator if need be, and says why it cannot run here, if that is so. */
  Optional<String> start() {
    if (emulator == null && whyNoEmulator == null) {
      if (config.diskCommand() == null && !isRoot()) {
        whyNoEmulator = "an emulated disk needs root. " + NEEDS_ROOT;
      } else {
        try {
          emulator = new Emulator(command());
        } catch (IOException e) {
          whyNoEmulator =
              e.getMessage()
                  + ". An emulated disk needs root, /dev/fuse and loop devices, which a container has only if it is privileged.";
        }
      }
    }
    return Optional.ofNullable(whyNoEmulator);
  }

  /** The top folder of the emulated file system. */
  Path volume() {
    return requireNonNull(emulator).folder();
  }

  /** Wraps a testbed in an emulated disk. The testbed's data must be under {@link #volume}. */
  Testbed beneath(Testbed testbed, Disk disk) throws IOException {
    Disk whole = resolve(disk);
    return new DiskTestbed(
        testbed,
        requireNonNull(emulator),
        disk.label(),
        calibration(speed(whole)),
        requireNonNullElse(whole.readAhead(), DEFAULT_READ_AHEAD_BYTES));
  }

  @Override
  public void close() throws IOException {
    if (emulator != null) {
      emulator.close();
    }
  }

  Disk resolve(Disk disk) {
    Optional<Disk> whole = config.resolve(disk);
    if (whole.isEmpty()) {
      String name = requireNonNull(disk.like());
      String hint = Spelling.suggest(name, config.disks().keySet());
      throw new RunFailure("the agent knows no disk named \"" + name + "\". " + hint);
    }
    return whole.get();
  }

  private Calibration calibration(Speed asked) throws IOException {
    Calibration known = calibrations.get(asked);
    if (known == null) {
      try {
        known = Calibration.of(requireNonNull(emulator), asked);
      } catch (InterruptedException e) {
        throw Processes.interrupted(e);
      }
      calibrations.put(asked, known);
    }
    return known;
  }

  private List<String> command() throws IOException {
    String configured = config.diskCommand();
    return configured == null
        ? Emulator.ownCommand(Folders.create(folder))
        : List.of("/bin/sh", "-c", configured);
  }

  private static Speed speed(Disk whole) {
    Duration read = requireNonNull(whole.latency());
    return new Speed(
        (double) read.toNanos() / 1e6,
        (double) requireNonNullElse(whole.writeLatency(), read).toNanos() / 1e6,
        whole.iops(),
        whole.throughput());
  }

  private static Optional<String> missedLatency(String request, double asked, double delivered) {
    return Math.abs(delivered / asked - 1) > Calibration.TOLERANCE
        ? Optional.of(
            String.format(
                Locale.ROOT, "a %s took %.3f ms instead of %.3f ms", request, delivered, asked))
        : Optional.empty();
  }

  private static Optional<String> missedLimit(
      @Nullable Long asked, @Nullable Long delivered, LongFunction<String> words) {
    return asked != null
            && delivered != null
            && (double) delivered < LEAST_SHARE_OF_LIMIT * (double) asked
        ? Optional.of(
            "it reached %s instead of %s".formatted(words.apply(delivered), words.apply(asked)))
        : Optional.empty();
  }

  private static boolean isRoot() {
    return new UnixSystem().getUid() == 0;
  }
}
