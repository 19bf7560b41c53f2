package io.pgtrial.agent.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.agent.linux.Cpus;
import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.driver.DriverMain;
import io.pgtrial.driver.LoadFailure;
import io.pgtrial.driver.Reply;
import io.pgtrial.driver.Request;
import io.pgtrial.launch.ClassCache;
import io.pgtrial.plan.Job;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's handle on its driver, a child JVM with a heap and a collector of its own. It holds a
 * session for each open trial, and serves one call at a time. An interrupt ends the session that is
 * being served or, failing that, the JVM, since its clients may be blocked anywhere.
 */
public final class Driver implements AutoCloseable {
  private static final int BASE_HEAP_MB = 256;
  private static final int CLIENTS_IN_BASE_HEAP = 1000;

  /** The exit code of a JVM under {@code ExitOnOutOfMemoryError}. */
  private static final int OUT_OF_MEMORY = 3;

  private static final int KILLED = 137;
  private static final Duration INTERRUPT_TIMEOUT = Duration.ofSeconds(1);

  private final Process process;
  private final int heapMegabytes;
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
  private int sessions;
  private List<Integer> cpus = List.of();

  private Driver(Process process, int heapMegabytes) {
    this.process = process;
    this.heapMegabytes = heapMegabytes;
    Thread.ofPlatform().name("driver-replies").daemon().start(this::readReplies);
  }

  public static Driver start(int mostClients, int mostSessions) throws IOException {
    int heap = BASE_HEAP_MB * Math.ceilDiv(mostClients, CLIENTS_IN_BASE_HEAP);
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            // The serial collector has no background threads, and a small young generation is quick
            // to clear.
            "-XX:+UseSerialGC",
            "-Xms" + heap + "m",
            "-Xmx" + mostSessions * heap + "m",
            "-Xmn" + heap / 8 + "m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-XX:-UsePerfData",
            // pgjdbc makes the JVM's time zone the session's.
            "-Duser.timezone=UTC",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            DriverMain.class.getName());
    builder.command().addAll(1, ClassCache.optionsToRead("agent"));
    // Options meant for other programs would change what is measured.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    return new Driver(
        builder.redirectError(ProcessBuilder.Redirect.INHERIT).start(), mostSessions * heap);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  /**
   * Confines the driver to these CPUs from now on. With an empty list, it may use all of the
   * agent's.
   */
  public void confineTo(List<Integer> others) throws IOException {
    if (!others.equals(cpus)) {
      (others.isEmpty() ? Cpus.available() : new Cpus(others)).confine(process());
      cpus = others;
    }
  }

  public DriverSession begin(Job job, long seed) throws InterruptedException {
    int session = ++sessions;
    call(new Request.Begin(session, job, seed));
    return new DriverSession(this, session);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  Reply call(Request request) throws InterruptedException {
    return call(request, _ -> {}, _ -> {});
  }

  Reply call(Request request, Consumer<Sample> samples, DoubleConsumer progress)
      throws InterruptedException {
    try {
      send(request);
      Reply reply = replies.take();
      for (; isUnasked(reply); reply = replies.take()) {
        if (reply instanceof Reply.Sampled(Sample sample)) {
          samples.accept(sample);
        } else if (reply instanceof Reply.Progressed(double share)) {
          progress.accept(share);
        }
      }
      if (reply instanceof Reply.Failed(String reason)) {
        throw new LoadFailure(reason);
      }
      return reply;
    } catch (IOException _) {
      close();
      throw new LoadFailure(exited());
    } catch (InterruptedException e) {
      if (!obeysInterrupt(request.session())) {
        close();
      }
      throw e;
    }
  }

  private void send(Request request) throws IOException {
    Writer requests = process.outputWriter(UTF_8);
    requests.write(Json.write(request) + "\n");
    requests.flush();
  }

  /**
   * Whether the interrupted request got its reply in time, so that the other sessions can go on.
   */
  private boolean obeysInterrupt(int session) throws InterruptedException {
    try {
      send(new Request.Interrupt(session));
    } catch (IOException _) {
      return false;
    }
    long deadline = System.nanoTime() + INTERRUPT_TIMEOUT.toNanos();
    Reply reply;
    do {
      reply = replies.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } while (isUnasked(reply));
    return reply != null;
  }

  private static boolean isUnasked(@Nullable Reply reply) {
    return reply instanceof Reply.Sampled || reply instanceof Reply.Progressed;
  }

  private void readReplies() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines.lines().forEach(line -> replies.add(Json.read(line, Reply.class)));
    } catch (IOException | RuntimeException _) {
      // The driver cannot be used once its pipe has broken, and its own log says why that happened.
      process.destroyForcibly();
    }
    replies.add(new Reply.Failed(exited()));
  }

  private String exited() {
    int code = process.onExit().join().exitValue();
    return switch (code) {
      case OUT_OF_MEMORY ->
          "the driver ran out of its %s MB of memory. It discards rows, but holds an error's text and what \\gset or \\aset reads"
              .formatted(heapMegabytes);
      case KILLED ->
          "the driver exited with code 137: it was killed, perhaps by the kernel for lack of memory";
      default -> "the driver exited with code " + code + "; see the agent's log";
    };
  }
}
