package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A running postmaster: a direct child of this JVM, which shuts down cleanly if the JVM dies. */
public final class Server implements AutoCloseable {
  static final String ADDRESS = "127.0.0.1";

  private static final int FAST_SHUTDOWN = Signals.INTERRUPT;
  private static final int IMMEDIATE_SHUTDOWN = Signals.QUIT;
  private static final Duration STOP_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration ABORT_TIMEOUT = Duration.ofSeconds(3);

  /**
   * The postmaster gives its children 5 seconds to obey an immediate shutdown, and then kills them.
   */
  private static final Duration IMMEDIATE_TIMEOUT = Duration.ofSeconds(7);

  private static final Duration READY_POLL = Duration.ofMillis(2);
  private static final int STATUS_LINE = 7;

  /** An exit code above this value means that a signal killed the process. */
  private static final int SIGNALLED = 128;

  private static final Duration STOP_POLL = Duration.ofNanos(100_000);

  private final Process postmaster;
  private final int port;
  private final Path log;

  /** This completes once the postmaster has exited and left no process behind. */
  private final CompletableFuture<Void> gone;

  /** The processes that {@link #suspend} stopped. */
  private volatile List<Long> suspended = List.of();

  private Server(Process postmaster, int port, Path dataDirectory, Path log) {
    this.postmaster = postmaster;
    this.log = log;
    this.port = port;
    Watchdog watchdog = Watchdog.toPostmaster(postmaster);
    this.gone =
        postmaster
            .onExit()
            .thenAccept(
                exited -> {
                  watchdog.close();
                  if (exited.exitValue() > SIGNALLED) {
                    killProcessesUnder(dataDirectory);
                  }
                });
  }

  static Server awaitReady(Process postmaster, int port, Path dataDirectory, Path log)
      throws IOException {
    Server server = new Server(postmaster, port, dataDirectory.toRealPath(), log);
    Path pidFile = dataDirectory.resolve("postmaster.pid");
    try {
      while (!server.isReady(pidFile)) {
        if (postmaster.waitFor(READY_POLL)) {
          throw StartFailure.fromLog(new String(Files.readAllBytes(log), UTF_8));
        }
      }
      return server;
    } catch (InterruptedException e) {
      server.close();
      throw Processes.interrupted(e);
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  public ProcessHandle process() {
    return postmaster.toHandle();
  }

  public String jdbcUrl(String database) {
    return "jdbc:postgresql://" + ADDRESS + ":" + port + "/" + database;
  }

  /**
   * Stops every process of the server with SIGSTOP, so that none takes a CPU until {@link #resume}.
   * The postmaster goes first, so that it can start no child that would be missed.
   */
  public void suspend() {
    signal(Signals.STOP);
    while (isRunning()) {
      LockSupport.parkNanos(STOP_POLL.toNanos());
    }
    suspended = Processes.childrenOf(process());
    suspended.forEach(child -> Signals.send(child, Signals.STOP));
  }

  /**
   * Continues the processes that {@link #suspend} stopped. It does nothing to a server that is
   * running.
   */
  public void resume() {
    suspended.forEach(child -> Signals.send(child, Signals.CONTINUE));
    suspended = List.of();
    signal(Signals.CONTINUE);
  }

  /** Disconnects the clients, checkpoints and waits for the exit, even if interrupted. */
  @Override
  public void close() {
    stop(STOP_TIMEOUT);
  }

  /** Stops the server without a checkpoint, for data that will not be used again as they are. */
  public void discard() {
    resume();
    if (!exitsOn(IMMEDIATE_SHUTDOWN, IMMEDIATE_TIMEOUT)) {
      close();
    }
  }

  /**
   * Stops the server within seconds, cleanly or not, after the work on it has failed or been
   * cancelled.
   *
   * @return what is known of a crash, if the server had one
   */
  public Optional<String> abort() {
    boolean obeyed = stop(ABORT_TIMEOUT);
    if (obeyed && postmaster.exitValue() > SIGNALLED) {
      return Optional.of(
          "its postmaster was killed by signal " + (postmaster.exitValue() - SIGNALLED));
    }
    try {
      return CrashLog.quote(log).map(lines -> "its log says: " + lines);
    } catch (IOException _) {
      // The caller has a failure of its own to report.
      return Optional.empty();
    }
  }

  /** Runs the action on a thread of its own once the server is gone, however it ended. */
  public void onExit(Runnable action) {
    var _ = gone.thenRun(() -> Thread.ofPlatform().daemon().start(action));
  }

  /** Stops the server, and returns false if the postmaster had to be killed. */
  private boolean stop(Duration patience) {
    resume();
    if (exitsOn(FAST_SHUTDOWN, patience) || exitsOn(IMMEDIATE_SHUTDOWN, IMMEDIATE_TIMEOUT)) {
      return true;
    }
    postmaster.destroyForcibly();
    gone.join();
    return false;
  }

  private boolean exitsOn(int signal, Duration patience) {
    signal(signal);
    return gone.thenApply(_ -> true)
        .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /**
   * Kills the PostgreSQL processes that work in a folder or below it, which must be a real path. A
   * busy or suspended backend does not notice that its postmaster was killed.
   */
  public static void killProcessesUnder(Path folder) {
    ProcessHandle.allProcesses()
        .filter(process -> isPostgresUnder(folder, process))
        .forEach(ProcessHandle::destroyForcibly);
  }

  private static boolean isPostgresUnder(Path folder, ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")).startsWith(folder)
          && process.info().command().orElse("").endsWith("/postgres");
    } catch (IOException _) {
      return false;
    }
  }

  private boolean isReady(Path pidFile) throws IOException {
    try {
      List<String> lines = new String(Files.readAllBytes(pidFile), UTF_8).lines().toList();
      return lines.size() > STATUS_LINE
          && lines.getFirst().equals(String.valueOf(postmaster.pid()))
          && lines.get(STATUS_LINE).strip().equals("ready");
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  private void signal(int signal) {
    if (postmaster.isAlive()) {
      Signals.send(postmaster.pid(), signal);
    }
  }

  /**
   * Reads the postmaster's state from /proc, where it follows a process name that may hold any
   * character.
   */
  private boolean isRunning() {
    try {
      String stat = Files.readString(Path.of("/proc/" + postmaster.pid() + "/stat"), ISO_8859_1);
      return "TtZ".indexOf(stat.charAt(stat.lastIndexOf(')') + 2)) < 0;
    } catch (IOException _) {
      return false;
    }
  }
}
