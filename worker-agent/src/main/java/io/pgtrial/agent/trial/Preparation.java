package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.target.Datasets;
import io.pgtrial.agent.target.PageCache;
import io.pgtrial.agent.target.RunFailure;
import io.pgtrial.agent.target.ServerSettings;
import io.pgtrial.agent.target.SettingsPolicy;
import io.pgtrial.agent.target.VariantCheck;
import io.pgtrial.agent.target.WorkingCopy;
import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Schedule;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Installations;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What is settled before the first trial: the binaries, what they can run, and the datasets. */
final class Preparation {
  private record Slot(String workload, String scenario, String variant) {
    Slot(Scenario scenario, Variant variant) {
      this(scenario.workload(), scenario.name(), variant.name());
    }
  }

  private final Map<Slot, String> unsupported = new HashMap<>();
  private final Map<Slot, WorkingCopy> copies = new HashMap<>();

  private final Map<String, Variant> matched = new HashMap<>();

  private Preparation() {}

  /** Cheap checks come first, so that a mistake ends the run before anything slow is built. */
  static Preparation of(
      Plan plan,
      AgentConfig config,
      Installations finder,
      Datasets datasets,
      PageCache pageCache,
      Consumer<String> activity)
      throws IOException, SQLException {
    plan.variants().forEach(variant -> SettingsPolicy.check(variant, config.allowedSettings()));
    Map<String, Installation> installations =
        finder.resolve(plan.variants().stream().map(Variant::postgres).toList(), activity);

    Preparation preparation = new Preparation();
    Map<String, String> unsupportedVariants =
        preparation.check(
            plan, new VariantCheck(datasets, installations.values()), installations, activity);

    for (Scenario scenario : plan.scenarios()) {
      for (Variant declared : plan.variantsOf(scenario)) {
        Variant variant = preparation.inEffect(declared);
        Optional<String> whyUnsupported =
            Optional.ofNullable(unsupportedVariants.get(variant.name()))
                .or(() -> pageCache.whyNotCold().filter(_ -> scenario.cache() == Cache.COLD));
        if (whyUnsupported.isPresent()) {
          preparation.unsupported.put(new Slot(scenario, variant), whyUnsupported.get());
        } else {
          activity.accept("building the dataset of " + scenario.title() + " for " + variant.name());
          Installation installation = requireNonNull(installations.get(variant.postgres()));
          preparation.copies.put(
              new Slot(scenario, variant), build(datasets, installation, scenario, variant));
        }
      }
    }
    return preparation;
  }

  /** The variant with the values that its {@code match} takes from the baseline. */
  Variant inEffect(Variant declared) {
    return matched.getOrDefault(declared.name(), declared);
  }

  Optional<String> whyUnsupported(Schedule.Entry entry) {
    return Optional.ofNullable(unsupported.get(new Slot(entry.scenario(), entry.variant())));
  }

  WorkingCopy copyFor(Schedule.Entry entry) {
    return requireNonNull(copies.get(new Slot(entry.scenario(), entry.variant())));
  }

  /** Starts each variant, the baseline first. Returns why each unsupported one is so. */
  private Map<String, String> check(
      Plan plan,
      VariantCheck check,
      Map<String, Installation> installations,
      Consumer<String> activity)
      throws IOException, SQLException {
    Map<String, String> reasons = new HashMap<>();
    ServerSettings baseline = null;
    for (Variant declared :
        Stream.concat(Stream.of(plan.baseline()), plan.variants().stream()).distinct().toList()) {
      activity.accept("checking the settings of " + declared.name());
      if (!declared.match().isEmpty()) {
        if (baseline == null) {
          reasons.put(declared.name(), "it is to match the baseline, which is unsupported");
          continue;
        }
        matched.put(declared.name(), match(declared, plan.baseline(), baseline));
      }
      switch (check.check(
          inEffect(declared), requireNonNull(installations.get(declared.postgres())))) {
        case VariantCheck.Finding.Starts(ServerSettings settings) ->
            baseline = declared.equals(plan.baseline()) ? settings : baseline;
        case VariantCheck.Finding.Unsupported(String reason) ->
            reasons.put(declared.name(), reason);
      }
    }
    return reasons;
  }

  private static Variant match(Variant variant, Variant baseline, ServerSettings inEffect) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String name : variant.match()) {
      // Unless the plan gives it, autovacuum is each trial's to choose, and alike for all variants.
      if (!name.equals(TrialProcedure.AUTOVACUUM) || baseline.settings().containsKey(name)) {
        values.put(
            name,
            inEffect
                .effective(name)
                .orElseThrow(
                    () ->
                        new RunFailure(
                            "variant %s: cannot match \"%s\", since the baseline, %s, has no such setting"
                                .formatted(variant.name(), name, baseline.name()))));
      }
    }
    return variant.with(values);
  }

  private static WorkingCopy build(
      Datasets datasets, Installation installation, Scenario scenario, Variant variant)
      throws IOException {
    try {
      WorkingCopy copy =
          datasets.workingCopy(
              installation, variant.dataChecksums(), scenario.dataset().on(variant));
      // The first copy is the slow one, and should not count against a trial's timeout.
      copy.restore();
      return copy;
    } catch (SQLException e) {
      throw new RunFailure(
          "workload %s, variant %s: the setup failed: %s"
              .formatted(scenario.workload(), variant.name(), e.getMessage()));
    }
  }
}
