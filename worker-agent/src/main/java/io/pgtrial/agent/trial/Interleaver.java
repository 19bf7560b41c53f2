package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.plan.Interleave;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.plan.WholeTrials;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides how one scenario's rounds are measured. Whether they are interleaved is settled before
 * the first round, and never changes. The slice length that {@code auto} chose may change from
 * round to round.
 */
final class Interleaver {
  /** Runs a few slices of every variant, which do not count towards the results. */
  interface Pilot {
    List<Piloted> run(Pace.Sliced pace, int turns)
        throws IOException, SQLException, InterruptedException;
  }

  /** What the choice depends on, of the host that runs the scenario. */
  interface Host {
    List<Variant> variants();

    /** Makes room for all variants to run together, or says what is lacking. */
    Optional<String> reserve() throws IOException, SQLException;

    ServerSettings settingsOf(Variant variant);
  }

  record Piloted(Variant variant, List<MeasuredSlice> turns, TrialEnd end) {}

  private static final int PILOT_TURNS = 8;

  /**
   * A longer query gets no burn-in: cold CPU caches slow it little, and an unmeasured execution
   * would be costly.
   */
  private static final double LONGEST_QUERY_WITH_BURN_IN_MILLIS = 250;

  private final Scenario scenario;
  private final Host host;

  /** This is null until the pilot round has run, if there is to be one. */
  private @Nullable Pace pace;

  private @Nullable SliceTuner tuner;

  private Interleaver(Scenario scenario, Host host, @Nullable Pace pace) {
    this.scenario = scenario;
    this.host = host;
    this.pace = pace;
  }

  static boolean isAskedFor(Scenario scenario) {
    return scenario.interleave() instanceof Interleave.Auto
        || scenario.interleave() instanceof Interleave.Fixed;
  }

  /**
   * Plans a scenario's rounds, and throws {@link RunFailure} if the plan demands slices and this
   * host has no room for them.
   */
  static Interleaver of(Scenario scenario, Host host) throws IOException, SQLException {
    return new Interleaver(scenario, host, paceWithoutPilot(scenario, host).orElse(null));
  }

  Pace pace(Pilot pilot) throws IOException, SQLException, InterruptedException {
    if (pace == null) {
      pace =
          scenario.job().stop().timed()
              ? tune(pilot.run(SliceTuner.FIRST_GUESS, PILOT_TURNS))
              : paceOfQuery(pilot.run(new Pace.Sliced(null, Duration.ZERO), 1));
    }
    return pace;
  }

  /**
   * Learns from each variant's slices in the round that has just run. The map's keys are the
   * variants' names.
   */
  void learn(Map<String, List<MeasuredSlice>> round) {
    if (tuner != null && pace instanceof Pace.Sliced sliced) {
      tuner.learn(sliced, round);
      pace = tuner.pace();
    }
  }

  private static Optional<Pace> paceWithoutPilot(Scenario scenario, Host host)
      throws IOException, SQLException {
    if (scenario.job().needsLockstep()) {
      return Optional.of(new Pace.InStep());
    }
    if (!isAskedFor(scenario)) {
      return Optional.of(new Pace.Whole(null));
    }
    if (scenario.interleave() instanceof Interleave.Fixed(Duration slice)) {
      Optional<String> lacking = host.reserve();
      if (lacking.isPresent()) {
        throw new RunFailure(
            "workload %s cannot be interleaved, since %s; give it interleave: auto or off"
                .formatted(scenario.workload(), lacking.get()));
      }
      return scenario.job().stop().timed()
          ? Optional.of(SliceTuner.withBurnIn((double) slice.toMillis()))
          : byStatement(scenario);
    }
    Optional<String> why = WholeTrials.whyChosen(scenario, host.variants());
    return (why.isPresent() ? why : host.reserve())
        .<Pace>map(Pace.Whole::new)
        .or(() -> byStatement(scenario));
  }

  /** A workload of queries needs no pilot round, since each execution is a turn of its own. */
  private static Optional<Pace> byStatement(Scenario scenario) {
    return scenario.job().timing() == Job.Timing.EACH_ALONE
        ? Optional.of(new Pace.InStep())
        : Optional.empty();
  }

  private Pace tune(List<Piloted> pilot) {
    for (Piloted each : pilot) {
      if (each.end().status() == TrialStatus.FAILED) {
        return new Pace.Whole(
            each.variant().name() + " failed in the pilot round that was to choose the slices");
      }
    }
    tuner = new SliceTuner(scenario.job());
    tuner.learn(
        SliceTuner.FIRST_GUESS,
        pilot.stream().collect(toMap(each -> each.variant().name(), Piloted::turns)));
    if (!tuner.fitsEnoughSlices()) {
      return new Pace.Whole(
          "slices shorter than %s would distort it, and a trial of %s does not hold %s of those"
              .formatted(
                  Figures.value(Metric.ELAPSED_MS, tuner.shortestMillis()),
                  Figures.value(Metric.ELAPSED_MS, tuner.trialMillis()),
                  SliceTuner.FEWEST_SLICES));
    }
    Pace.Sliced sliced = tuner.pace();
    double loadMillis =
        (double) requireNonNullElse(scenario.warmup(), Duration.ZERO).toMillis()
            + tuner.trialMillis()
                * (1
                    + (double) sliced.burnIn().toNanos()
                        / (double) requireNonNull(sliced.length()).toNanos());
    for (Piloted each : pilot) {
      if (CheckpointForecast.expectsOne(
          host.settingsOf(each.variant()), each.end(), loadMillis, pilot.size())) {
        return new Pace.Whole(
            each.variant().name()
                + " would checkpoint, and the kernel would write its pages during the other variants' turns");
      }
    }
    return sliced;
  }

  /** All variants get a burn-in or none does, so that all execute the query equally often. */
  private static Pace paceOfQuery(List<Piloted> pilot) {
    double fastest =
        pilot.stream()
            .flatMap(each -> each.turns().stream())
            .mapToDouble(turn -> turn.slice().millis())
            .min()
            .orElse(Double.POSITIVE_INFINITY);
    return new Pace.Sliced(
        null,
        fastest <= LONGEST_QUERY_WITH_BURN_IN_MILLIS
            ? Duration.ofMillis((long) Math.ceil(fastest))
            : Duration.ZERO);
  }
}
