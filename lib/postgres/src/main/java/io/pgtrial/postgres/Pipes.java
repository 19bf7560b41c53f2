package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** Streams any amount of data into a program or out of one, in constant memory. */
public final class Pipes {
  /** Writes a program's standard input, on a thread of its own. */
  public interface Input {
    void writeTo(OutputStream pipe) throws IOException;
  }

  private Pipes() {}

  /**
   * Runs a program on the input, and returns its exit code. An interrupt ends the program.
   *
   * @param lines gets each line that the program prints, on another thread
   * @throws IOException if the input failed, unless that is because the program had failed first
   */
  public static int feed(ProcessBuilder program, Input input, Consumer<String> lines)
      throws IOException {
    Process process = Processes.start(program);
    Future<Void> read =
        inBackground(
            () -> {
              process.inputReader(UTF_8).lines().forEach(lines);
              return null;
            });
    Future<Void> written =
        inBackground(
            () -> {
              try (OutputStream pipe = process.getOutputStream()) {
                input.writeTo(new ToProgram(pipe));
              }
              return null;
            });
    try (Watchdog watchdog = Watchdog.toCommand(process)) {
      try {
        int exitCode = process.waitFor();
        read.get();
        written.get();
        return exitCode;
      } catch (InterruptedException e) {
        watchdog.trigger();
        process.onExit().join();
        throw Processes.interrupted(e);
      } catch (ExecutionException e) {
        if (e.getCause() instanceof BrokenPipe) {
          return process.exitValue();
        }
        throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
      }
    }
  }

  /**
   * Streams what a program prints. If the program fails, reading to the end throws with its errors.
   * Closing the stream ends the program.
   */
  public static InputStream outputOf(ProcessBuilder program) {
    Process process = Processes.startAsGiven(program);
    Watchdog watchdog = Watchdog.toCommand(process);
    CompletableFuture<String> errors = new CompletableFuture<>();
    var _ =
        inBackground(
            () -> {
              try {
                return errors.complete(new String(process.getErrorStream().readAllBytes(), UTF_8));
              } finally {
                errors.complete("");
              }
            });
    return new ProxyInputStream(process.getInputStream()) {
      @Override
      protected void afterRead(int count) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("interrupted while reading a program's output");
        }
        if (count < 0 && process.onExit().join().exitValue() != 0) {
          throw new IOException(Processes.lastLines(errors.join()));
        }
      }

      @Override
      public void close() throws IOException {
        try (watchdog) {
          if (process.isAlive()) {
            watchdog.trigger();
          }
          process.onExit().join();
          super.close();
        }
      }
    };
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  /** The program has stopped reading, and its own output says why. */
  private static final class BrokenPipe extends IOException {}

  private static final class ToProgram extends ProxyOutputStream {
    ToProgram(OutputStream pipe) {
      super(pipe);
    }

    @Override
    protected void handleIOException(IOException cause) throws IOException {
      throw new BrokenPipe();
    }
  }
}
