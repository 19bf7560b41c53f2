package io.pgtrial.api.plan;

import io.pgtrial.api.document.Documents;
import io.pgtrial.api.document.Field;
import io.pgtrial.api.document.InvalidDocument;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A valid plan, with its params applied and its matrices and swept keys expanded.
 *
 * @param hosts the labels that an agent must have
 * @param seed absent if the service is to choose one
 * @param margin a difference shown to be smaller than this share is {@code equivalent}
 */
public record Plan(
    String name,
    Map<String, String> labels,
    Map<String, String> hosts,
    Rounds rounds,
    @Nullable Long seed,
    double margin,
    @Nullable Duration timeout,
    Eviction evict,
    List<Variant> variants,
    Variant baseline,
    List<Scenario> scenarios,
    List<Gate> gates,
    OnInconclusive onInconclusive) {

  /** Reads YAML or JSON. Throws {@link InvalidDocument} with every error. */
  public static Plan parse(String text) {
    return read(Field.root(Documents.parse(text)));
  }

  /** As {@link #parse}, and also reports the errors that the document has recorded already. */
  public static Plan read(Field document) {
    return PlanReader.read(Params.of(document).apply(document));
  }

  public Variant variant(String variantName) {
    return variants.stream()
        .filter(each -> each.name().equals(variantName))
        .findFirst()
        .orElseThrow();
  }

  public List<Variant> variantsOf(Scenario scenario) {
    return variants.stream().filter(variant -> variant.runs(scenario.workload())).toList();
  }

  /** On one host, if the run does not stop early. */
  public int trialCount() {
    return rounds.max()
        * scenarios.stream().mapToInt(scenario -> variantsOf(scenario).size()).sum();
  }

  public PlanSummary summary() {
    Duration round = Duration.ZERO;
    List<PlanSummary.ScenarioSummary> scenarioSummaries = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      List<String> names = variantsOf(scenario).stream().map(Variant::name).toList();
      round = round.plus(scenario.leastDuration().multipliedBy(names.size()));
      scenarioSummaries.add(
          new PlanSummary.ScenarioSummary(
              scenario.workload(), scenario.name(), scenario.metric(), names));
    }
    return new PlanSummary(
        name,
        variants.stream()
            .map(
                each ->
                    new PlanSummary.VariantSummary(each.name(), each.postgres(), each.settings()))
            .toList(),
        baseline.name(),
        scenarioSummaries,
        rounds.max(),
        rounds.looks(),
        trialCount(),
        gates.size(),
        round.multipliedBy(rounds.min()).toSeconds());
  }
}
