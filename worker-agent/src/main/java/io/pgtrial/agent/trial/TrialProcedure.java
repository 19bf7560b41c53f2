package io.pgtrial.agent.trial;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.settings.SettingsPolicy;
import io.pgtrial.agent.settings.SilentCaps;
import io.pgtrial.agent.telemetry.Telemetry;
import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Schedule;
import io.pgtrial.api.plan.StopCondition;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.driver.Measurement;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One trial, from a stopped cluster to a stopped cluster. */
final class TrialProcedure {
  static final String AUTOVACUUM = "autovacuum";

  private final Schedule.Entry entry;
  private final Variant variant;
  private final Scenario scenario;
  private final Testbed testbed;
  private final @Nullable String datasetVersion;
  private final PageCache pageCache;
  private final Driver driver;
  private final Telemetry telemetry = new Telemetry();

  /** The entry's variant has all of the settings that it is to have, matched ones too. */
  TrialProcedure(
      Schedule.Entry entry,
      Testbed testbed,
      PageCache pageCache,
      Driver driver,
      @Nullable String datasetVersion) {
    this.entry = entry;
    this.datasetVersion = datasetVersion;
    this.variant = entry.variant();
    this.scenario = entry.scenario();
    this.testbed = testbed;
    this.pageCache = pageCache;
    this.driver = driver;
  }

  /** Ends valid or invalid; a trial that fails throws. */
  TrialEnd run(Consumer<Sample> samples) throws IOException, SQLException, InterruptedException {
    driver.begin(scenario.job(), entry.seed());
    int starts = scenario.restartsForEachExecution() ? scenario.executions() : 1;
    for (int start = 1; ; start++) {
      Observation observation = observe(scenario.executions() / starts, samples);
      Optional<String> whyInvalid = EvidenceCheck.whyInvalid(scenario, variant, observation);
      if (whyInvalid.isPresent() || start == starts) {
        return end(observation, whyInvalid);
      }
    }
  }

  private Observation observe(int executions, Consumer<Sample> samples)
      throws IOException, SQLException, InterruptedException {
    // 1. Every trial starts from the same bytes, all of them on disk.
    testbed.restore();
    Optional<DataFiles> files = testbed.files();

    // 2. Put the page cache in the state that the scenario names.
    if (files.isPresent()) {
      switch (scenario.cache()) {
        case COLD -> pageCache.evict(files.get());
        case WARM -> pageCache.readIn(files.get());
        case KEEP -> {}
      }
    }

    // 3. Start with the variant's settings, and read them back as the workload's role.
    try (Target target = testbed.start(settings())) {
      try {
        return observe(target, files, executions, samples);
      } catch (IOException | SQLException | InterruptedException | RuntimeException e) {
        target.abandon(e);
        throw e;
      }
    }
  }

  private Observation observe(
      Target target, Optional<DataFiles> files, int executions, Consumer<Sample> samples)
      throws IOException, SQLException, InterruptedException {
    ServerSettings settings = ServerSettings.read(target.workload());

    // 4. Connect and warm up; only then is it known what the page cache holds.
    driver.connect(target.workload());
    if (scenario.cache() == Cache.WARM && !scenario.type().usesUpDataset()) {
      driver.warmUp(warmUp());
    }
    PageCache.Residency residency =
        files.isPresent() ? pageCache.residency(files.get()) : PageCache.Residency.UNKNOWN;

    // 5. Measure.
    Measurement measurement =
        telemetry.around(
            target, settings, driver.process(), () -> driver.measure(executions, samples));

    // 6. Planning reads a little, so the plan is taken last. Then stop cleanly.
    return new Observation(
        settings,
        residency,
        files.isPresent() && files.get().areCopiedOnWrite(),
        measurement,
        driver.explainAndDisconnect().orElse(null));
  }

  /**
   * Autovacuum could warm a cold table, or do a single query's work for it. A plan can turn it on.
   */
  private Map<String, String> settings() {
    Map<String, String> settings = SettingsPolicy.forFile(variant);
    if (testbed.restarts() && (scenario.cache() == Cache.COLD || !scenario.job().stop().timed())) {
      settings.putIfAbsent(AUTOVACUUM, "off");
    }
    return settings;
  }

  private List<String> flags(Observation observation, Metrics metrics) {
    List<String> flags = new ArrayList<>(observation.measurement().flags());
    EvidenceCheck.paused(observation.measurement()).ifPresent(_ -> flags.add(Evidence.PAUSED));
    if (observation.copyOnWrite()
        && metrics.count(Metric.TUPLES_CHANGED) + metrics.count(Metric.WAL_BYTES) > 0) {
      flags.add(Evidence.COPY_ON_WRITE);
    }
    flags.addAll(Flags.of(metrics, scenario, observation.residency()));
    return flags;
  }

  private Map<String, String> settingSources(ServerSettings inEffect) {
    Set<String> planned = variant.settings().keySet();
    Map<String, String> sources = inEffect.sources(planned, variant.isTarget());
    Stream.concat(
            settings().keySet().stream(),
            variant.isTarget() ? Stream.empty() : Cluster.FIXED_SETTINGS.keySet().stream())
        .filter(name -> !planned.contains(name) && inEffect.get(name).isPresent())
        .forEach(name -> sources.put(name, "set by pgtrial"));
    return sources;
  }

  private StopCondition warmUp() {
    Duration warmup = scenario.warmup();
    return warmup == null || warmup.isZero()
        ? new StopCondition.Once()
        : new StopCondition.After(warmup);
  }

  private TrialEnd end(Observation observation, Optional<String> whyInvalid) {
    ServerSettings settings = observation.settings();
    Measurement measurement = observation.measurement();
    Metrics metrics = measurement.metrics().with(telemetry.metrics());
    Evidence evidence =
        new Evidence(
            settings.get("server_version").orElse(null),
            testbed.source(),
            telemetry.build(),
            settings.ioMethod(),
            settings.forEvidence(variant.settings().keySet()),
            datasetVersion,
            observation.residency().bytes(),
            observation.residency().fraction(),
            measurement.rows(),
            observation.queryPlan(),
            SilentCaps.in(settings, variant.settings(), telemetry.build()),
            flags(observation, metrics),
            settingSources(settings));
    return new TrialEnd(
        whyInvalid.isPresent() ? TrialStatus.INVALID : TrialStatus.VALID,
        whyInvalid.orElse(null),
        metrics,
        evidence,
        measurement.scripts(),
        telemetry.io(),
        telemetry.waits(),
        settings.all(),
        measurement.histogram());
  }
}
