package io.pgtrial.benchmarks;

import io.pgtrial.api.run.Run;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Signals;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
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

  TelemetryCost() {
    super(100);
  }

  @Override
  void measure(Workbench bench) throws Exception {
    try (LocalUp up = new LocalUp(pgtrial, bench)) {
      Endpoint warehouse = up.warehouse();
      String plan =
          "{name: cost, rounds: 1, variants: [{postgres: 18}], workloads: [{type: select-only, scale: 4, clients: 8, protocol: prepared, duration: %ss}]}"
              .formatted(SETTLING_SECONDS + 2 * SPELL_SECONDS * (pairs + 1) + 2);
      Run run = up.service.submit(plan, UUID.randomUUID().toString());
      Instant start = awaitStart(warehouse);
      SideBySide<Integer> spells;
      try {
        spells =
            SideBySide.measure(
                pairs,
                () -> spell(up, start, Signals.CONTINUE),
                () -> spell(up, start, Signals.STOP));
        sleepUntil(start.plusSeconds(nextSecond - 1));
      } finally {
        up.signal(Signals.CONTINUE);
      }
      up.service.run(run.id().toString(), Duration.ofMinutes(1));

      double[] tps =
          warehouse.column("SELECT tps FROM reporting.samples ORDER BY second").stream()
              .mapToDouble(Double::parseDouble)
              .toArray();
      SideBySide.heading("select-only, 8 clients", "frozen");
      spells.ratio(first -> StatUtils.mean(tps, first - 1, SPELL_SECONDS)).print("tps", 3);
    }
  }

  /** Sends the signal just as one of the trial's seconds begins, and returns that second. */
  private int spell(LocalUp up, Instant start, int signal) throws InterruptedException {
    int first = nextSecond;
    nextSecond += SPELL_SECONDS;
    sleepUntil(start.plusSeconds(first - 1));
    up.signal(signal);
    return first;
  }

  private static void sleepUntil(Instant time) throws InterruptedException {
    Thread.sleep(Duration.between(Instant.now(), time));
  }

  private static Instant awaitStart(Endpoint warehouse) throws SQLException, InterruptedException {
    for (int wait = 0; wait < 600; wait++) {
      Optional<String> start =
          warehouse.value(
              "SELECT to_json(sampled_at - duration_ms * interval '1 ms') #>> '{}' FROM reporting.samples WHERE second = 1");
      if (start.isPresent()) {
        return Instant.parse(start.get());
      }
      Thread.sleep(Duration.ofSeconds(1));
    }
    throw new SQLException("the trial did not start");
  }
}
