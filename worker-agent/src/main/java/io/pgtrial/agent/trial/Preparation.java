package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.target.Datasets;
import io.pgtrial.agent.target.PageCache;
import io.pgtrial.agent.target.RunFailure;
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
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What is settled before the first trial: the binaries, what they can run, and the datasets. */
final class Preparation {
  private record Slot(String workload, String scenario, String variant) {
    Slot(Scenario scenario, Variant variant) {
      this(scenario.workload(), scenario.name(), variant.name());
    }
  }

  private final Map<Slot, String> unsupported = new HashMap<>();
  private final Map<Slot, WorkingCopy> copies = new HashMap<>();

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

    VariantCheck check = new VariantCheck(datasets, installations.values());
    Map<String, String> unsupportedVariants = new HashMap<>();
    for (Variant variant : plan.variants()) {
      activity.accept("checking the settings of " + variant.name());
      check
          .whyUnsupported(variant, requireNonNull(installations.get(variant.postgres())))
          .ifPresent(reason -> unsupportedVariants.put(variant.name(), reason));
    }

    Preparation preparation = new Preparation();
    for (Scenario scenario : plan.scenarios()) {
      for (Variant variant : plan.variantsOf(scenario)) {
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

  Optional<String> whyUnsupported(Schedule.Entry entry) {
    return Optional.ofNullable(unsupported.get(new Slot(entry.scenario(), entry.variant())));
  }

  WorkingCopy copyFor(Schedule.Entry entry) {
    return requireNonNull(copies.get(new Slot(entry.scenario(), entry.variant())));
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
