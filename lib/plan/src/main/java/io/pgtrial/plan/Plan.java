package io.pgtrial.plan;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.run.PlanSummary;
import io.pgtrial.document.Documents;
import io.pgtrial.document.Field;
import io.pgtrial.document.InvalidDocument;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid plan, with its params applied and its matrices and swept keys expanded.
 *
 * @param hosts the labels that an agent must have
 * @param each a label, or {@link #EACH_HOST}: the plan runs once for each of its values
 * @param rounds for the workloads that have none of their own
 * @param seed absent if the service is to choose one
 * @param margin a difference shown to be smaller than this share is {@code equivalent}
 */
public record Plan(
    String name,
    Map<String, String> labels,
    Map<String, String> hosts,
    @Nullable String each,
    Rounds rounds,
    @Nullable Long seed,
    double margin,
    @Nullable Duration timeout,
    Eviction evict,
    List<Variant> variants,
    Variant baseline,
    List<Scenario> scenarios,
    List<Gate> gates,
    OnInconclusive onInconclusive,
    List<Notify> notifications) {

  public static final String EACH_HOST = "host";

  /**
   * The most trials of a run, over all of its hosts. The service holds them all in its heap to
   * judge the run.
   */
  public static final int MAX_TRIALS = 50_000;

  /** Reads YAML or JSON. Throws {@link InvalidDocument} with every error. */
  public static Plan parse(String text) {
    return read(Field.root(Documents.parse(text)));
  }

  /** As {@link #parse}, and also reports the errors that the document has recorded already. */
  public static Plan read(Field document) {
    return PlanReader.read(Params.of(document).apply(document));
  }

  /** Returns this plan with each scenario replaced by what the function makes of it. */
  public Plan withScenarios(UnaryOperator<Scenario> change) {
    return new Plan(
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
        baseline,
        scenarios.stream().map(change).toList(),
        gates,
        onInconclusive,
        notifications);
  }

  public Variant variant(String variantName) {
    return variants.stream()
        .filter(variant -> variant.name().equals(variantName))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the sorted names of the existing servers that the plan uses. */
  public List<String> targets() {
    return variants.stream()
        .filter(Variant::isTarget)
        .map(Variant::server)
        .distinct()
        .sorted()
        .toList();
  }

  /** Returns the names of the dumps and data directories that the plan uses. */
  public List<String> datasets() {
    return scenarios.stream()
        .flatMap(scenario -> Stream.ofNullable(scenario.dataset().from()))
        .distinct()
        .toList();
  }

  public List<Variant> variantsOf(Scenario scenario) {
    return variants.stream().filter(variant -> variant.runs(scenario.workload())).toList();
  }

  public Rounds roundsOf(Scenario scenario) {
    return requireNonNullElse(scenario.rounds(), rounds);
  }

  /** Returns the largest number of rounds that any scenario may have. */
  public int mostRounds() {
    return scenarios.stream().mapToInt(scenario -> roundsOf(scenario).max()).max().orElseThrow();
  }

  /** Whether any scenario has an interim analysis after this round. */
  public boolean mayStopEarlyAfter(int round) {
    return scenarios.stream()
        .map(this::roundsOf)
        .distinct()
        .anyMatch(each -> each.mayStopEarlyAfter(round));
  }

  /** Counts the trials on one host, assuming that no scenario stops early. */
  public int trialCount() {
    return scenarios.stream()
        .mapToInt(scenario -> roundsOf(scenario).max() * variantsOf(scenario).size())
        .sum();
  }

  /**
   * Says that the run is past {@link #MAX_TRIALS}, if it is. A search for a rate counts at its
   * longest.
   */
  public Optional<String> whyTooManyTrials(int hostCount) {
    long trials =
        (long) hostCount
            * scenarios.stream()
                .mapToLong(
                    scenario ->
                        (long) roundsOf(scenario).max()
                            * variantsOf(scenario).size()
                            * (scenario.searchesRate() ? 1L + Scenario.MAX_SEARCH_TRIALS : 1))
                .sum();
    return trials <= MAX_TRIALS
        ? Optional.empty()
        : Optional.of(
            "the run could have %s trials%s, and the limit is %s; split the plan, or lower its rounds"
                .formatted(
                    trials, hostCount == 1 ? "" : " on its " + hostCount + " hosts", MAX_TRIALS));
  }

  public PlanSummary summary() {
    Duration least = Duration.ZERO;
    List<PlanSummary.ScenarioSummary> scenarioSummaries = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      List<String> names = variantsOf(scenario).stream().map(Variant::name).toList();
      least =
          least.plus(
              scenario
                  .leastDuration()
                  .multipliedBy((long) names.size() * roundsOf(scenario).min()));
      scenarioSummaries.add(
          new PlanSummary.ScenarioSummary(
              scenario.workload(),
              scenario.name(),
              scenario.metric(),
              names,
              roundsOf(scenario).looks(),
              interleaveInWords(scenario),
              whyWhole(scenario).orElse(null)));
    }
    return new PlanSummary(
        name,
        variants.stream()
            .map(
                variant ->
                    new PlanSummary.VariantSummary(
                        variant.name(),
                        variant.isTarget() ? null : variant.server(),
                        variant.isTarget() ? variant.server() : null,
                        variant.settings()))
            .toList(),
        baseline.name(),
        scenarioSummaries,
        mostRounds(),
        scenarios.stream()
            .flatMap(scenario -> roundsOf(scenario).looks().stream())
            .distinct()
            .sorted()
            .toList(),
        trialCount(),
        gates.size(),
        least.toSeconds());
  }

  private Optional<String> whyWhole(Scenario scenario) {
    return scenario.interleave() instanceof Interleave.Auto
        ? WholeTrials.whyChosen(scenario, variantsOf(scenario))
        : Optional.empty();
  }

  private static String interleaveInWords(Scenario scenario) {
    return switch (requireNonNullElse(scenario.interleave(), new Interleave.Off())) {
      case Interleave.Off _ -> "off";
      case Interleave.Auto _ -> "auto";
      case Interleave.Fixed(Duration slice) -> slice.toMillis() + "ms";
    };
  }
}
