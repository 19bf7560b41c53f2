package io.pgtrial.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The emulator's process, which runs as root. Its one argument is the folder for its disks. It
 * first removes what dead emulators left there, and removes its own disk when its input ends.
 *
 * <p>The {@link Emulator} that started it sends a line for each request. Those hold only numbers,
 * so a caller who comes through sudo can name no path or device, and never sees the raw disk. Each
 * reply is a line that begins with {@code ok}; anything else is the cause of a failure.
 */
public final class EmulatorMain {
  private final Slot slot;
  private @Nullable Volume volume;

  private EmulatorMain(Slot slot) {
    this.slot = slot;
  }

  public static void main(String[] args) {
    try (FileChannel locks = Slot.openLocks(Path.of(args[0]))) {
      EmulatorMain emulator = new EmulatorMain(Slot.claim(Path.of(args[0]).toRealPath(), locks));
      Runtime.getRuntime().addShutdownHook(new Thread(emulator::removeDisk));
      try {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
          System.out.println("ok " + emulator.obey(line.split(" ", -1)));
        }
      } catch (IOException | RuntimeException e) {
        System.out.println(describe(e));
      }
      // The lock must be held until the hook has removed the disk.
      System.exit(0);
    } catch (IOException | InterruptedException e) {
      fail(e);
    }
  }

  private synchronized String obey(String[] words) throws IOException, InterruptedException {
    long[] numbers = Stream.of(words).skip(1).mapToLong(Long::parseLong).toArray();
    if (volume == null) {
      String user = System.getenv().getOrDefault("SUDO_UID", "0");
      String group = System.getenv().getOrDefault("SUDO_GID", "0");
      volume = Volume.create(slot, user + ":" + group, EmulatorMain::fail);
    }
    switch (words[0]) {
      case "mount" -> {
        return ProcessHandle.current().pid() + " " + slot.mountPoint();
      }
      case "settle" -> volume.settle();
      case "read-ahead" -> volume.setReadAhead(numbers[0]);
      case "timing" -> volume.setTiming(new Timing(numbers[0], numbers[1], numbers[2], numbers[3]));
      case "lateness" -> {
        Lateness lateness = volume.lateness();
        return lateness.requests() + " " + lateness.nanos();
      }
      default -> throw new IOException("unknown request");
    }
    return "";
  }

  private synchronized void removeDisk() {
    try {
      if (volume == null) {
        slot.clear();
      } else {
        volume.remove();
      }
    } catch (IOException | InterruptedException e) {
      System.out.println(describe(e));
    }
  }

  /**
   * Halts the process. That ends the FUSE connection, so the kernel fails every request and nothing
   * waits for ever.
   */
  private static void fail(Throwable cause) {
    System.out.println(describe(cause));
    Runtime.getRuntime().halt(1);
  }

  private static String describe(Throwable failure) {
    return failure.getClass() == IOException.class
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }
}
