package io.pgtrial.benchmarks;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Run;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.UUID;
import java.util.stream.DoubleStream;
import org.hipparchus.stat.StatUtils;
import picocli.CommandLine.Command;

/**
 * Measures what telemetry and streaming cost a trial in tps. During one long trial the agent and
 * the service are repeatedly stopped and continued, while the driver goes on counting. Their
 * catching up falls in the periods when they run, so the figure errs on the high side.
 */
@Command(
    name = "telemetry-cost",
    description = "Compare a trial's tps with the agent and the service running, and frozen.")
public final class TelemetryCost extends Benchmark {
  private static final int SPELL_SECONDS = 2;

  /** Time for the JVMs to compile what they run, and for the polls to reach their steady pace. */
  private static final int SETTLING_SECONDS = 30;

  private int nextSecond = SETTLING_SECONDS + 1;

  private TelemetryCost() {
    super(100);
  }

  public static void main(String[] args) {
    new TelemetryCost().runAndExit(args);
  }

  @Override
  public Integer call() throws Exception {
    try (Workbench bench = new Workbench();
        LocalUp up = new LocalUp(pgtrial, bench);
        Connection warehouse =
            DriverManager.getConnection(
                Json.MAPPER
                    .readTree(up.home.resolve("service.json"))
                    .get("reader_url")
                    .asString())) {
      String plan =
          "{name: cost, rounds: 1, variants: [{postgres: 18}], workloads: [{type: select-only, scale: 4, clients: 8, protocol: prepared, duration: %ss}]}"
              .formatted(SETTLING_SECONDS + 2 * SPELL_SECONDS * (pairs + 1) + 2);
      Run run = up.service.submit(plan, UUID.randomUUID().toString());
      Instant start = awaitStart(warehouse);
      SideBySide<Integer> spells;
      try {
        spells =
            SideBySide.measure(
                pairs, () -> spell(up, start, "CONT"), () -> spell(up, start, "STOP"));
        sleepUntil(start.plusSeconds(nextSecond - 1));
      } finally {
        signal(up, "CONT");
      }
      up.service.run(run.id().toString(), Duration.ofMinutes(1));

      double[] tps = tpsOfEachSecond(warehouse);
      System.out.println(SideBySide.heading("select-only, 8 clients", "frozen"));
      System.out.println(
          spells.ratio(first -> StatUtils.mean(tps, first - 1, SPELL_SECONDS)).row("tps", 3));
    }
    return 0;
  }

  /** Sends the signal just as one of the trial's seconds begins, and returns that second. */
  private int spell(LocalUp up, Instant start, String signal)
      throws IOException, InterruptedException {
    int first = nextSecond;
    nextSecond += SPELL_SECONDS;
    sleepUntil(start.plusSeconds(first - 1));
    signal(up, signal);
    return first;
  }

  private static void signal(LocalUp up, String name) throws IOException, InterruptedException {
    String pids =
        up.programs().stream().map(program -> String.valueOf(program.pid())).collect(joining(" "));
    Workbench.run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pids));
  }

  private static void sleepUntil(Instant time) throws InterruptedException {
    Thread.sleep(Duration.between(Instant.now(), time));
  }

  private static Instant awaitStart(Connection warehouse)
      throws SQLException, InterruptedException {
    try (Statement statement = warehouse.createStatement()) {
      for (int wait = 0; wait < 600; wait++) {
        ResultSet first =
            statement.executeQuery(
                "SELECT sampled_at - duration_ms * interval '1 ms' FROM reporting.samples WHERE second = 1");
        if (first.next()) {
          return first.getObject(1, OffsetDateTime.class).toInstant();
        }
        Thread.sleep(Duration.ofSeconds(1));
      }
    }
    throw new SQLException("the trial did not start");
  }

  private static double[] tpsOfEachSecond(Connection warehouse) throws SQLException {
    DoubleStream.Builder tps = DoubleStream.builder();
    try (Statement statement = warehouse.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT tps FROM reporting.samples ORDER BY second")) {
      while (rows.next()) {
        tps.add(rows.getDouble(1));
      }
    }
    return tps.build().toArray();
  }
}
