package io.pgtrial.plan;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.document.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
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
          "interleave",
          "seed",
          "margin",
          "timeout",
          "evict",
          "settings",
          "postgresql_conf",
          "database",
          "disk",
          "cpus",
          "memory",
          "transport",
          "variants",
          "baseline",
          "workloads",
          "gates",
          "min_coverage",
          "on_inconclusive",
          "notify");

  private static final Rounds DEFAULT_ROUNDS = Rounds.exactly(10);
  private static final Rounds DEFAULT_GATED_ROUNDS = new Rounds(6, 30);
  private static final double DEFAULT_MARGIN = 0.05;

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
    Pacing pacing = Pacing.read(plan);
    Rounds rounds =
        requireNonNullElse(
            pacing.rounds(), plan.get("gates").isPresent() ? DEFAULT_GATED_ROUNDS : DEFAULT_ROUNDS);
    Long seed = plan.get("seed").integer(Long.MIN_VALUE, Long.MAX_VALUE).orElse(null);
    double margin = plan.get("margin").fraction().orElse(DEFAULT_MARGIN);
    Duration timeout = plan.get("timeout").positiveDuration().orElse(null);
    Eviction evict = plan.get("evict").choice(List.of(Eviction.values())).orElse(Eviction.FILES);

    // The plan's disk is checked even if every workload has a disk of its own.
    plan.get("disk").oneOrMany().forEach(Disk::read);
    Set<String> workloads = new LinkedHashSet<>();
    Expansion expansion = new Expansion();
    List<Scenario> scenarios =
        scenarios(
            plan.get("workloads").required(),
            new WorkloadReader.Inherited(
                pacing.interleave(),
                DatabaseLocale.read(plan.get("database")),
                plan.get("disk"),
                plan.get("transport").choice(List.of(Transport.values())).orElse(Transport.TCP)),
            workloads,
            expansion);
    List<Variant> variants =
        new VariantReader(plan, workloads, scenarios, expansion)
            .read(plan.get("variants").required());
    Optional<Variant> baseline = baseline(plan.get("baseline"), variants, workloads);
    double minCoverage = GateTerms.minCoverage(plan).orElse(GateTerms.DEFAULT_MIN_COVERAGE);
    List<Gate> gates =
        baseline
            .map(
                base ->
                    new GateReader(workloads, scenarios, variants, base, minCoverage)
                        .read(plan.get("gates")))
            .orElse(List.of());
    OnInconclusive onInconclusive =
        plan.get("on_inconclusive")
            .choice(List.of(OnInconclusive.values()))
            .orElse(OnInconclusive.FAIL);
    List<Notify> notifications = Notify.read(plan.get("notify"));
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
            onInconclusive,
            notifications);
    rejectImpossibleSlices(plan, valid);
    valid.whyTooManyTrials(1).ifPresent(plan.get("rounds")::reject);
    plan.throwErrors();
    return valid;
  }

  private static List<Scenario> scenarios(
      Field workloads, WorkloadReader.Inherited ofPlan, Set<String> names, Expansion expansion) {
    List<Scenario> scenarios = new ArrayList<>();
    for (Field workload : workloads.items()) {
      WorkloadReader.name(workload)
          .filter(name -> !names.add(name))
          .ifPresent(
              name -> workload.get("name").reject("another workload is named \"" + name + "\""));
      scenarios.addAll(
          WorkloadReader.read(workload, ofPlan, MAX_SCENARIOS - scenarios.size(), expansion));
    }
    return scenarios;
  }

  /**
   * Rejects a slice length that a scenario cannot use, at the key that gave it: the workload's, or
   * else the plan's.
   */
  private static void rejectImpossibleSlices(Field document, Plan plan) {
    Map<String, Field> ownKeys = new HashMap<>();
    for (Field workload : document.get("workloads").items()) {
      if (workload.get("interleave").isPresent()) {
        ownKeys.put(WorkloadReader.name(workload).orElseThrow(), workload.get("interleave"));
      }
    }
    for (Scenario scenario : plan.scenarios()) {
      if (scenario.interleave() instanceof Interleave.Fixed) {
        WholeTrials.whyNeeded(scenario, plan.variantsOf(scenario))
            .ifPresent(
                reason ->
                    ownKeys
                        .getOrDefault(scenario.workload(), document.get("interleave"))
                        .reject(
                            "workload %s cannot be interleaved, since %s; give it interleave: auto or off"
                                .formatted(scenario.workload(), reason)));
      }
    }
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
