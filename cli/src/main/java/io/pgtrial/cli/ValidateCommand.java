package io.pgtrial.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.PlanSummary;
import io.pgtrial.document.Durations;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.plan.submission.SettingRules;
import io.pgtrial.report.Figures;
import io.pgtrial.report.TextTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "validate", description = "Check a plan offline, and print what it would run.")
final class ValidateCommand implements Runnable {
  @Mixin private PlanOptions planOptions = new PlanOptions();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--inline",
      description =
          "Print the plan itself, with its files, params and labels in it, for sending with curl.")
  private boolean inline;

  @Override
  public void run() {
    PlanOptions.Loaded loaded = planOptions.load();
    PlanSummary summary = loaded.plan().summary();
    if (inline || json) {
      System.out.println(inline ? loaded.json() : Json.pretty(summary));
      return;
    }
    System.out.print(describe(summary));
    printSettingNotes(loaded.plan());
    if (loaded.plan().scenarios().stream().anyMatch(Scenario::searchesRate)) {
      System.out.printf(
          "Each trial with rate=unlimited is followed by a search of up to %s more.%n",
          Scenario.MAX_SEARCH_TRIALS);
    }
  }

  private static void printSettingNotes(Plan plan) {
    Map<String, String> skipped = new TreeMap<>();
    Set<String> guarded = new TreeSet<>();
    for (Variant variant : plan.variants()) {
      variant.settings().keySet().stream()
          .filter(SettingRules::reachesTheHost)
          .forEach(guarded::add);
      for (String name : variant.conf().keySet()) {
        SettingRules.whySkipped(name)
            .or(
                () ->
                    Optional.of("unless the agent's allow_settings has them")
                        .filter(_ -> SettingRules.reachesTheHost(name)))
            .ifPresent(why -> skipped.put(name, why));
      }
    }
    if (!skipped.isEmpty()) {
      System.out.printf(
          "These lines of postgresql_conf will be skipped: %s.%n", SettingRules.inWords(skipped));
    }
    if (!guarded.isEmpty()) {
      System.out.printf(
          "The run needs %s under allow_settings in the agent's config.%n",
          String.join(", ", guarded));
    }
  }

  private static String describe(PlanSummary plan) {
    TextTable variants = new TextTable("variant", "postgres", "settings");
    for (PlanSummary.VariantSummary variant : plan.variants()) {
      String name =
          variant.name().equals(plan.baseline()) ? variant.name() + " (baseline)" : variant.name();
      variants.add(
          name,
          requireNonNullElse(variant.postgres(), "target " + variant.target()),
          TextTable.pairs(variant.settings()));
    }
    TextTable scenarios =
        new TextTable("workload", "scenario", "metric", "variants", "rounds", "interleave");
    for (PlanSummary.ScenarioSummary scenario : plan.scenarios()) {
      String names =
          scenario.variants().size() == plan.variants().size()
              ? "all"
              : String.join(", ", scenario.variants());
      scenarios.add(
          scenario.workload(),
          scenario.scenario(),
          scenario.metric().toString(),
          names,
          rounds(requireNonNull(scenario.looks())),
          scenario.interleave()
              + (scenario.whyWhole() == null
                  ? ""
                  : " (whole trials: " + scenario.whyWhole() + ")"));
    }
    String early =
        plan.scenarios().stream().allMatch(scenario -> requireNonNull(scenario.looks()).size() == 1)
            ? ""
            : "Each scenario stops after the first of its listed rounds at which it is settled.%n"
                .formatted();
    return "%s is valid.%n%n%s%n%s%n%s in %s%s, taking at least %s plus restarts and single queries.%n%s"
        .formatted(
            plan.name(),
            variants,
            scenarios,
            Figures.count(plan.trials(), "trial"),
            Figures.count(plan.rounds(), "round"),
            plan.gates() == 0 ? "" : " with " + Figures.count(plan.gates(), "gate"),
            Durations.format(Duration.ofSeconds(plan.leastDurationSeconds())),
            early);
  }

  private static String rounds(List<Integer> looks) {
    return looks.stream().map(String::valueOf).collect(joining(", "));
  }
}
