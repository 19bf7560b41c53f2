package io.pgtrial.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.PlanSummary;
import io.pgtrial.document.Documents;
import io.pgtrial.document.Durations;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.plan.submission.SettingRules;
import io.pgtrial.report.Figures;
import io.pgtrial.report.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that write, check and run a plan. */
final class PlanCommands {
  private PlanCommands() {}

  @Command(
      name = "init",
      description =
          "Write a commented plan to start from, and beside it the schema that editors read.")
  static void init(
      @Parameters(
              paramLabel = "FILE",
              arity = "0..1",
              defaultValue = "plan.yaml",
              description = "The plan to write; plan.yaml by default.")
          Path file)
      throws IOException {
    Path schema = file.resolveSibling("plan.schema.json");
    if (Files.exists(file) || file.equals(schema)) {
      throw Failure.usage(file + " is taken; give another name");
    }
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Files.writeString(file, Documents.resource("/starter-plan.yaml"), CREATE_NEW);
    if (Files.notExists(schema)) {
      Files.writeString(schema, Documents.resource("/api-spec/plan.schema.json"), CREATE_NEW);
    }
    System.out.printf("Wrote %1$s. Edit it, then: pgtrial run %1$s%n", file);
  }

  @Command(
      name = "run",
      description = "Run a plan and print the verdicts. An interrupt cancels the run.")
  static int run(
      @Mixin PlanOptions planOptions,
      @Mixin ServerOption server,
      @Mixin ConfigOptions configOptions,
      @Mixin Submitter submitter,
      @Option(
              names = "--detach",
              description = "Print the run's id and return. Needs --server or pgtrial up.")
          boolean detach,
      @Option(
              names = "--idempotency-key",
              paramLabel = "KEY",
              description =
                  "Follow the run that this plan started under this key, if there is one.")
          @Nullable String idempotencyKey)
      throws IOException, InterruptedException {
    String plan;
    try {
      plan = planOptions.load().json();
    } finally {
      submitter.files.removeEarlier();
    }
    if (detach && !server.isLasting()) {
      throw Failure.usage(
          "--detach needs a service that stays: start pgtrial up, or give --server");
    }
    if (detach && submitter.files.any()) {
      throw Failure.usage(
          "--detach returns before there is a report; write it later with pgtrial show");
    }
    if (idempotencyKey != null && !idempotencyKey.matches("\\p{Graph}{1,200}")) {
      throw Failure.usage(
          "--idempotency-key must be 1 to 200 printable ASCII characters without spaces");
    }
    String key = requireNonNullElse(idempotencyKey, UUID.randomUUID().toString());
    return submitter.run(plan, server, configOptions.additions(), key, detach);
  }

  @Command(name = "validate", description = "Check a plan offline, and print what it would run.")
  static void validate(
      @Mixin PlanOptions planOptions,
      @Option(names = "--json", description = "Print JSON.") boolean json,
      @Option(
              names = "--inline",
              description =
                  "Print the plan itself, with its files, params and labels in it, for sending with curl.")
          boolean inline) {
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
        if (SettingRules.reachesTheHost(name)) {
          skipped.put(name, "unless the agent's allow_settings has them");
        }
        SettingRules.whySkipped(name).ifPresent(why -> skipped.put(name, why));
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
      String name = variant.name() + (variant.name().equals(plan.baseline()) ? " (baseline)" : "");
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
      String rounds =
          requireNonNull(scenario.looks()).stream().map(String::valueOf).collect(joining(", "));
      String why =
          scenario.whyWhole() == null ? "" : " (whole trials: " + scenario.whyWhole() + ")";
      String metric = scenario.metric().toString();
      scenarios.add(
          scenario.workload(),
          scenario.scenario(),
          metric,
          names,
          rounds,
          scenario.interleave() + why);
    }
    String early =
        plan.scenarios().stream().allMatch(scenario -> requireNonNull(scenario.looks()).size() == 1)
            ? ""
            : "Each scenario stops after the first of its listed rounds at which it is settled.%n"
                .formatted();
    String size =
        Figures.count(plan.trials(), "trial") + " in " + Figures.count(plan.rounds(), "round");
    String gates = plan.gates() == 0 ? "" : " with " + Figures.count(plan.gates(), "gate");
    String least = Durations.format(Duration.ofSeconds(plan.leastDurationSeconds()));
    return "%s is valid.%n%n%s%n%s%n%s%s, taking at least %s plus restarts and single queries.%n%s"
        .formatted(plan.name(), variants, scenarios, size, gates, least, early);
  }
}
