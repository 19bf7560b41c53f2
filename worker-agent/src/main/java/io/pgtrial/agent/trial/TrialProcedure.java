package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.agent.driver.DriverSession;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.telemetry.Telemetry;
import io.pgtrial.agent.telemetry.Watch;
import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.StopCondition;
import io.pgtrial.driver.Measurement;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One trial, from a stopped cluster to a stopped cluster, in three phases: {@link #open}, {@link
 * #measure} until it {@link #isMeasured}, and {@link #close}. After a phase has failed, call {@link
 * #abandon}.
 */
final class TrialProcedure {
  /** One start of the server, with its clients connected and warm. */
  private record Start(
      ServerSettings settings, PageCache.Residency residency, boolean copyOnWrite, Watch watch) {}

  private final TrialSetup setup;
  private final Scenario scenario;
  private final Driver driver;
  private final Telemetry telemetry = new Telemetry();
  private @Nullable DriverSession session;
  private @Nullable Target target;
  private @Nullable Start start;
  private @Nullable Measurement measurement;
  private @Nullable Observation observation;
  private int startsLeft;

  TrialProcedure(TrialSetup setup, Driver driver) {
    this.setup = setup;
    this.scenario = setup.scenario();
    this.driver = driver;
    this.startsLeft = scenario.restartsForEachExecution() ? scenario.executions() : 1;
  }

  void open() throws IOException, SQLException, InterruptedException {
    session = driver.begin(scenario.job(), setup.entry().seed());
    start();
  }

  /** A scenario whose executions spoil their own starting state gets a new start for each. */
  void measure(Consumer<Sample> samples) throws IOException, SQLException, InterruptedException {
    int executions = scenario.restartsForEachExecution() ? 1 : scenario.executions();
    while (true) {
      measurement =
          requireNonNull(start).watch().measure(() -> session().measure(executions, samples));
      if (--startsLeft == 0
          || EvidenceCheck.whyInvalid(scenario, setup.variant(), stop()).isPresent()) {
        startsLeft = 0;
        return;
      }
      start();
    }
  }

  boolean isMeasured() {
    return startsLeft == 0;
  }

  /** The trial ends valid or invalid. */
  TrialEnd close() throws InterruptedException {
    Observation last = target == null ? requireNonNull(observation) : stop();
    session().close();
    return new TrialReport(setup, last, telemetry).end();
  }

  /** Stops the server within seconds. If it had crashed, this throws an exception that says so. */
  void abandon(Throwable failure) {
    try (Target running = target) {
      if (running != null) {
        running.abandon(failure);
      }
    } finally {
      if (start != null) {
        start.watch().close();
      }
      if (session != null) {
        session.close();
      }
    }
  }

  private void start() throws IOException, SQLException, InterruptedException {
    // Every trial starts from the same bytes, all of them on disk.
    setup.testbed().restore();
    Optional<DataFiles> files = setup.testbed().files();
    if (files.isPresent()) {
      switch (scenario.cache()) {
        case COLD -> setup.pageCache().evict(files.get());
        case WARM -> setup.pageCache().readIn(files.get());
        case KEEP -> {}
      }
    }

    target = setup.testbed().start(setup.settings());
    ServerSettings settings = ServerSettings.read(target.workload());
    session().connect(target.workload());
    if (scenario.cache() == Cache.WARM && !scenario.type().usesUpDataset()) {
      session().warmUp(warmUp());
    }

    // Only after the warm-up is it known what the page cache holds.
    start =
        new Start(
            settings,
            files.isPresent()
                ? setup.pageCache().residency(files.get())
                : PageCache.Residency.UNKNOWN,
            files.isPresent() && files.get().areCopiedOnWrite(),
            telemetry.watch(target, settings, driver.process()));
  }

  /** Planning reads a little, so the query plan is taken last. */
  private Observation stop() throws InterruptedException {
    Start ending = requireNonNull(start);
    ending.watch().close();
    observation =
        new Observation(
            ending.settings(),
            ending.residency(),
            ending.copyOnWrite(),
            requireNonNull(measurement),
            session().explainAndDisconnect().orElse(null));
    requireNonNull(target).close();
    target = null;
    return observation;
  }

  private StopCondition warmUp() {
    Duration warmup = scenario.warmup();
    return warmup == null || warmup.isZero()
        ? new StopCondition.Once()
        : new StopCondition.After(warmup);
  }

  private DriverSession session() {
    return requireNonNull(session);
  }
}
