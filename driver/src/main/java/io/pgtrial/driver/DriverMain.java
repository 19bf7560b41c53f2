package io.pgtrial.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Json;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.StopCondition;
import io.pgtrial.driver.jdbc.Endpoint;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The driver's JVM: serves requests from standard input, and halts when that closes. */
public final class DriverMain {
  private final PrintStream replies =
      new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
  private @Nullable Engine engine;

  private DriverMain() {}

  public static void main(String[] args) throws IOException {
    System.setOut(System.err);
    DriverMain driver = new DriverMain();
    // Requests are served on another thread, so that this one sees the agent die during a trial.
    Executor worker = Executors.newSingleThreadExecutor();
    try {
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        Request request = Json.read(line, Request.class);
        worker.execute(() -> driver.serve(request));
      }
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void serve(Request request) {
    try {
      send(answer(request));
    } catch (InterruptedException | RuntimeException | Error e) {
      if (engine != null) {
        engine.disconnect();
      }
      send(
          new Reply.Failed(
              Texts.reason(
                  e instanceof LoadFailure
                      ? requireNonNull(e.getMessage())
                      : "the driver failed: " + e)));
    }
  }

  private Reply answer(Request request) throws InterruptedException {
    switch (request) {
      case Request.Begin(Job job, long seed) -> engine = new Engine(job, seed);
      case Request.Connect(Endpoint endpoint) -> requireNonNull(engine).connect(endpoint);
      case Request.WarmUp(StopCondition stop) -> requireNonNull(engine).warmUp(stop);
      case Request.Measure(int executions) -> {
        return new Reply.Measured(
            requireNonNull(engine).measure(executions, sample -> send(new Reply.Sampled(sample))));
      }
      case Request.ExplainAndDisconnect _ -> {
        Optional<String> queryPlan = requireNonNull(engine).explain();
        engine.disconnect();
        return new Reply.Explained(queryPlan.orElse(null));
      }
    }
    return new Reply.Done();
  }

  private void send(Reply reply) {
    replies.print(Json.write(reply) + "\n");
    replies.flush();
  }
}
