package io.pgtrial.service.comparisons;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.api.run.Slicing;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.plan.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Trials with values that a test chooses, on a plan of one scan and one TPC-B. */
final class Measured {
  final List<Trial> trials = new ArrayList<>();
  final Plan plan;

  /** The variants are v0, the baseline, then v1 and so on. */
  Measured(int variants, String keys) {
    this(
        Plan.parse(
            "name: a\nworkloads: [{name: scan, type: seq-scan}, {name: oltp, type: tpcb}]\nvariants: ["
                + IntStream.range(0, variants)
                    .mapToObj(
                        index ->
                            "{name: v"
                                + index
                                + ", postgres: 18, settings: {work_mem: "
                                + (index + 1)
                                + "MB}}")
                    .collect(joining(", "))
                + "]\n"
                + keys));
  }

  Measured(Plan plan) {
    this.plan = plan;
  }

  /** One value for each round. */
  Measured with(String workload, String variant, double... values) {
    for (int round = 1; round <= values.length; round++) {
      trials.add(trial(workload, variant, 1, round, TrialStatus.VALID, values[round - 1]));
    }
    return this;
  }

  /**
   * Makes the variant's trials of these rounds invalid, with the flag and 10 failed transactions if
   * it is about those.
   */
  Measured losing(String variant, String flag, Integer... rounds) {
    trials.replaceAll(
        trial ->
            trial.variant().equals(variant) && List.of(rounds).contains(trial.round())
                ? invalid(trial, flag)
                : trial);
    return this;
  }

  /** Makes the variant's trials sliced, with these throughputs in the halves of their slices. */
  Measured sliced(String variant, double earlyTps, double lateTps) {
    trials.replaceAll(
        trial -> {
          if (!trial.variant().equals(variant)) {
            return trial;
          }
          ObjectNode json = Json.MAPPER.valueToTree(trial);
          json.withObject("/evidence")
              .set(
                  "slicing",
                  Json.MAPPER.valueToTree(
                      new Slicing(100.0, 33, earlyTps + trial.round() % 2, lateTps)));
          return Json.MAPPER.treeToValue(json, Trial.class);
        });
    return this;
  }

  private static Trial invalid(Trial trial, String flag) {
    ObjectNode json = Json.MAPPER.valueToTree(trial);
    json.put("status", "invalid").withArray("/evidence/flags").add(flag);
    json.withObject("/metrics")
        .put("failed_transactions", flag.equals(Evidence.TOO_MANY_FAILURES) ? 10 : 0);
    return Json.MAPPER.treeToValue(json, Trial.class);
  }

  Analysis analysis() {
    return new Analysis(plan, 1, trials);
  }

  List<Comparison> comparisons(String workload) {
    return analysis().comparisons("v0", _ -> Map.of()).stream()
        .filter(each -> each.workload().equals(workload))
        .toList();
  }

  static Trial trial(
      String workload, String variant, int attempt, int round, TrialStatus status, double value) {
    Metrics metrics =
        new Metrics(Map.of("elapsed_ms", value, "tps", value, "failed_transactions", 0));
    return new Trial(
        0,
        new VariantKey(workload, ScenarioName.UNSWEPT, "h", variant),
        round,
        attempt,
        1,
        null,
        false,
        status,
        null,
        metrics,
        Evidence.NONE,
        List.of(),
        List.of(),
        List.of(),
        Instant.EPOCH,
        null);
  }
}
