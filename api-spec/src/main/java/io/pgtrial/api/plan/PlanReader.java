package io.pgtrial.api.plan;

import io.pgtrial.api.document.Field;
import io.pgtrial.api.document.Node;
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
          "each",
          "rounds",
          "seed",
          "margin",
          "timeout",
          "evict",
          "settings",
          "variants",
          "baseline",
          "workloads",
          "gates",
          "on_inconclusive");

  private static final Rounds DEFAULT_ROUNDS = Rounds.exactly(10);
  private static final Rounds DEFAULT_GATED_ROUNDS = new Rounds(6, 30);
  private static final double DEFAULT_MARGIN = 0.05;
  private static final int MAX_ROUNDS = 10_000;
  static final int MAX_SCENARIOS = 1000;

  private PlanReader() {}

  static Plan read(Field plan) {
    if (!plan.expectKeys(KEYS)) {
      plan.throwErrors();
    }
    String name = plan.get("name").required().name().orElse("");
    Map<String, String> labels = plan.get("labels").textEntries();
    Map<String, String> hosts = plan.get("hosts").textEntries();
    String each =
        plan.get("each")
            .name()
            .map(label -> label.equalsIgnoreCase(Plan.EACH_HOST) ? Plan.EACH_HOST : label)
            .orElse(null);
    Rounds rounds =
        rounds(plan.get("rounds"))
            .orElse(plan.get("gates").isPresent() ? DEFAULT_GATED_ROUNDS : DEFAULT_ROUNDS);
    Long seed = plan.get("seed").integer(Long.MIN_VALUE, Long.MAX_VALUE).orElse(null);
    double margin = plan.get("margin").fraction().orElse(DEFAULT_MARGIN);
    Duration timeout = plan.get("timeout").positiveDuration().orElse(null);
    Eviction evict = plan.get("evict").choice(List.of(Eviction.values())).orElse(Eviction.FILES);

    Set<String> workloads = new LinkedHashSet<>();
    Expansion expansion = new Expansion();
    List<Scenario> scenarios = scenarios(plan.get("workloads").required(), workloads, expansion);
    List<Variant> variants =
        new VariantReader(plan.get("settings"), workloads, expansion)
            .read(plan.get("variants").required());
    Optional<Variant> baseline = baseline(plan.get("baseline"), variants, workloads);
    List<Gate> gates =
        baseline
            .map(
                base ->
                    new GateReader(workloads, scenarios, variants, base).read(plan.get("gates")))
            .orElse(List.of());
    OnInconclusive onInconclusive =
        plan.get("on_inconclusive")
            .choice(List.of(OnInconclusive.values()))
            .orElse(OnInconclusive.FAIL);
    plan.throwErrors();

    Plan valid =
        new Plan(
            name,
            labels,
            hosts,
            each,
            rounds,
            seed,
            margin,
            timeout,
            evict,
            variants,
            baseline.orElseThrow(),
            scenarios,
            gates,
            onInconclusive);
    valid.whyTooManyTrials(1).ifPresent(plan.get("rounds")::reject);
    plan.throwErrors();
    return valid;
  }

  private static Optional<Rounds> rounds(Field field) {
    if (!(field.node() instanceof Node.Mapping)) {
      return field.integer(1, MAX_ROUNDS).map(count -> Rounds.exactly(count.intValue()));
    }
    field.expectKeys(List.of("min", "max"));
    long min = field.get("min").required().integer(1, MAX_ROUNDS).orElse(1L);
    return field
        .get("max")
        .required()
        .integer(min, MAX_ROUNDS)
        .map(max -> new Rounds((int) min, max.intValue()));
  }

  private static List<Scenario> scenarios(Field workloads, Set<String> names, Expansion expansion) {
    List<Scenario> scenarios = new ArrayList<>();
    for (Field workload : workloads.items()) {
      WorkloadReader.name(workload)
          .filter(name -> !names.add(name))
          .ifPresent(
              name -> workload.get("name").reject("another workload is named \"" + name + "\""));
      scenarios.addAll(WorkloadReader.read(workload, MAX_SCENARIOS - scenarios.size(), expansion));
    }
    return scenarios;
  }

  private static Optional<Variant> baseline(
      Field field, List<Variant> variants, Set<String> workloads) {
    List<String> names = variants.stream().map(Variant::name).toList();
    if (names.isEmpty()) {
      return Optional.empty();
    }
    String name =
        field.isPresent()
            ? field.reference("variant", names).orElse(names.getFirst())
            : names.getFirst();
    Variant baseline = variants.get(names.indexOf(name));
    if (!baseline.match().isEmpty()) {
      field.reject("the baseline, " + name + ", cannot match itself; remove its match key");
    }
    if (!baseline.workloads().containsAll(workloads)) {
      field.reject("the baseline, " + name + ", must run every workload; remove its workloads key");
    }
    return Optional.of(baseline);
  }
}
