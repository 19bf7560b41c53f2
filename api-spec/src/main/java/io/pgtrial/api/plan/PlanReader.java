package io.pgtrial.api.plan;

import io.pgtrial.api.document.Field;
import io.pgtrial.api.document.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the top level of a plan. */
final class PlanReader {
  static final List<String> KEYS =
      List.of(
          "name",
          "params",
          "labels",
          "hosts",
          "rounds",
          "seed",
          "margin",
          "timeout",
          "evict",
          "settings",
          "variants",
          "baseline",
          "workloads");

  private static final int DEFAULT_ROUNDS = 10;
  private static final double DEFAULT_MARGIN = 0.05;
  private static final int MAX_ROUNDS = 10_000;
  private static final int MAX_SCENARIOS = 1000;
  private static final int MAX_TRIALS = 100_000;

  private PlanReader() {}

  static Plan read(Field plan) {
    if (!plan.expectKeys(KEYS)) {
      plan.throwErrors();
    }
    String name = plan.get("name").required().name().orElse("");
    Map<String, String> labels = plan.get("labels").textEntries();
    Map<String, String> hosts = plan.get("hosts").textEntries();
    int rounds =
        plan.get("rounds").integer(1, MAX_ROUNDS).map(Long::intValue).orElse(DEFAULT_ROUNDS);
    Long seed = plan.get("seed").integer(Long.MIN_VALUE, Long.MAX_VALUE).orElse(null);
    double margin = plan.get("margin").fraction().orElse(DEFAULT_MARGIN);
    Duration timeout = plan.get("timeout").positiveDuration().orElse(null);
    Eviction evict = plan.get("evict").choice(List.of(Eviction.values())).orElse(Eviction.FILES);

    Set<String> workloads = new LinkedHashSet<>();
    List<Scenario> scenarios = scenarios(plan.get("workloads").required(), workloads);
    List<Variant> variants =
        new VariantReader(plan.get("settings"), workloads).read(plan.get("variants").required());
    Optional<Variant> baseline = baseline(plan.get("baseline"), variants, workloads);
    plan.throwErrors();

    Plan valid =
        new Plan(
            name,
            labels,
            hosts,
            rounds,
            seed,
            margin,
            timeout,
            evict,
            variants,
            baseline.orElseThrow(),
            scenarios);
    if (valid.trialCount() > MAX_TRIALS) {
      plan.get("rounds")
          .reject(
              "the plan has %s trials; the limit is %s".formatted(valid.trialCount(), MAX_TRIALS));
      plan.throwErrors();
    }
    return valid;
  }

  private static List<Scenario> scenarios(Field workloads, Set<String> names) {
    List<Scenario> scenarios = new ArrayList<>();
    for (Field workload : workloads.items()) {
      WorkloadReader.name(workload)
          .filter(name -> !names.add(name))
          .ifPresent(
              name -> workload.get("name").reject("another workload is named \"" + name + "\""));
      scenarios.addAll(WorkloadReader.read(workload, MAX_SCENARIOS - scenarios.size()));
    }
    return scenarios;
  }

  private static Optional<Variant> baseline(
      Field field, List<Variant> variants, Set<String> workloads) {
    List<String> names = variants.stream().map(Variant::name).toList();
    String name = field.name().orElse(names.isEmpty() ? "" : names.getFirst());
    Optional<Variant> baseline =
        variants.stream().filter(each -> each.name().equals(name)).findFirst();
    if (baseline.isEmpty() && !variants.isEmpty()) {
      field.reject("no variant is named \"" + name + "\". " + Spelling.suggest(name, names));
    }
    if (baseline.filter(variant -> !variant.workloads().containsAll(workloads)).isPresent()) {
      field.reject("the baseline, " + name + ", must run every workload; remove its workloads key");
    }
    return baseline;
  }
}
