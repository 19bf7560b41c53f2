package io.pgtrial.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The handle on an emulator's process and its one disk. The disk goes away when the handle is
 * closed or this JVM dies. One thread uses it at a time.
 */
public final class Emulator implements AutoCloseable {
  private static final String OK = "ok ";
  private static final int KILLED = 137;

  private final List<String> command;
  private final Process process;
  private final long pid;
  private final Path folder;
  private @Nullable String failure;

  /** Starts the emulator with a command such as {@link #ownCommand}. */
  public Emulator(List<String> command) throws IOException {
    this.command = command;
    this.process = start(command);
    try {
      String[] reply = ask("mount").split(" ", 2);
      this.pid = Long.parseLong(reply[0]);
      this.folder = Path.of(reply[1]);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Returns the command for a caller that is already root. The disks are created in the folder. */
  public static List<String> ownCommand(Path folder) {
    URL ownJar = EmulatorMain.class.getProtectionDomain().getCodeSource().getLocation();
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Xms16m",
        "-Xmx16m",
        "-XX:+AlwaysPreTouch",
        "-XX:-UsePerfData",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        Path.of(URI.create(ownJar.toString())).toString(),
        EmulatorMain.class.getName(),
        folder.toString());
  }

  /** Removes the mounts and loop devices of emulators that were killed. */
  public static void removeLeftovers(List<String> command) throws IOException {
    Process sweeper = start(command);
    sweeper.getOutputStream().close();
    String output = new String(sweeper.getInputStream().readAllBytes(), UTF_8).strip();
    if (sweeper.onExit().join().exitValue() != 0) {
      throw new IOException(output);
    }
  }

  /** Returns the root of the disk's file system. */
  public Path folder() {
    return folder;
  }

  /** The emulator's own process, which under sudo is not the child of this one. */
  public long pid() {
    return pid;
  }

  /**
   * Flushes the disk's backing file, so that the host is idle during the trial. The data must have
   * been written and synced.
   */
  public void settle() throws IOException {
    ask("settle");
  }

  /** Sets the kernel's read-ahead, which applies to the files that are opened from now on. */
  public void setReadAhead(long bytes) throws IOException {
    ask("read-ahead " + bytes);
  }

  public void setTiming(Timing timing) throws IOException {
    ask(
        "timing %s %s %s %s"
            .formatted(
                timing.readNanos(), timing.writeNanos(), timing.iops(), timing.bytesPerSecond()));
  }

  public Lateness lateness() throws IOException {
    String[] reply = ask("lateness").split(" ", 2);
    return new Lateness(Long.parseLong(reply[0]), Long.parseLong(reply[1]));
  }

  /** Removes the disk, which nothing may still be using. */
  @Override
  public void close() throws IOException {
    if (awaitExit() != 0) {
      removeLeftovers(command);
    }
  }

  private static Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH", "LC_ALL", "LANG"));
    return builder.start();
  }

  /**
   * Sends a request and returns the reply. Once the emulator has exited, every request fails with
   * the same cause.
   */
  private String ask(String request) throws IOException {
    if (failure == null) {
      send(request);
      StringJoiner said = new StringJoiner(" ");
      for (String line; (line = process.inputReader(UTF_8).readLine()) != null; said.add(line)) {
        if (line.startsWith(OK)) {
          return line.substring(OK.length());
        }
      }
      int code = awaitExit();
      String how = said.length() > 0 ? "failed: " + said : "exited with code " + code;
      failure = "the disk emulator " + (code == KILLED ? "was killed" : how);
    }
    throw new IOException(failure);
  }

  private void send(String request) {
    try {
      process.outputWriter(UTF_8).append(request).append('\n').flush();
    } catch (IOException _) {
      // The emulator has exited, and its output says why.
    }
  }

  private int awaitExit() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // The pipe ends up closed even if closing it failed.
    }
    return process.onExit().join().exitValue();
  }
}
