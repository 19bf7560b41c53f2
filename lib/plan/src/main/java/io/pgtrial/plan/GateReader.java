package io.pgtrial.plan;

import static io.pgtrial.plan.GateKeys.ACCEPT;
import static io.pgtrial.plan.GateKeys.AGAINST;
import static io.pgtrial.plan.GateKeys.ANSWERS;
import static io.pgtrial.plan.GateKeys.METRIC;
import static io.pgtrial.plan.GateKeys.MIN_COVERAGE;
import static io.pgtrial.plan.GateKeys.SCENARIO;
import static io.pgtrial.plan.GateKeys.STATEMENT;
import static io.pgtrial.plan.GateKeys.VARIANT;
import static io.pgtrial.plan.GateKeys.WORKLOAD;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a plan's gates, and expands each to the scenarios and variants that it covers. */
final class GateReader {

  private static final int MAX_GATES = 10_000;

  private final Set<String> workloads;
  private final List<Scenario> scenarios;
  private final List<Variant> variants;
  private final Variant baseline;

  /** Gates are keyed by what they judge, since two in the plan's text may cover the same thing. */
  private final Map<Identity, Gate> gates = new LinkedHashMap<>();

  private int covered;

  private record Identity(
      String workload,
      String scenario,
      String variant,
      Metric metric,
      GateKind kind,
      double limit,
      @Nullable String statement,
      @Nullable Against against,
      GateTerms terms) {}

  GateReader(
      Set<String> workloads, List<Scenario> scenarios, List<Variant> variants, Variant baseline) {
    this.workloads = workloads;
    this.scenarios = scenarios;
    this.variants = variants;
    this.baseline = baseline;
  }

  List<Gate> read(Given plan) {
    plan.field(PlanKeys.GATES)
        .items()
        .forEach(gate -> GateKeys.ALL.read(gate, plan).ifPresent(this::expand));
    return List.copyOf(gates.values());
  }

  private void expand(Given gate) {
    Map<GateKind, Double> limits = limits(gate);
    Optional<Metric> named = gate.find(METRIC);
    List<Variant> chosen = variants(gate.field(VARIANT));
    Against against = gate.find(AGAINST).orElse(null);
    GateTerms terms =
        new GateTerms(
            gate.find(ANSWERS).equals(Optional.of(GateKeys.ANY)),
            Set.copyOf(gate.find(ACCEPT).orElse(List.of())),
            gate.get(MIN_COVERAGE));
    for (Scenario scenario : scenarios(gate)) {
      String statement = statement(gate.field(STATEMENT), scenario);
      Metric metric =
          named.orElse(statement == null ? scenario.metric() : scenario.statementMetric());
      (statement == null
              ? scenario.whyNotMeasured(metric)
              : whyNotMeasuredForAStatement(scenario, metric))
          .ifPresent(gate.field(METRIC)::reject);
      if (against != null
          && (statement != null
              || metric != scenario.metric()
              || !limits.keySet().equals(Set.of(GateKind.MAX_REGRESSION)))) {
        gate.field(AGAINST)
            .reject(
                "history has only a workload's primary metric, here "
                    + scenario.metric()
                    + ", so against takes max_regression and no other metric, limit or statement");
      }
      limits.forEach(
          (kind, limit) -> {
            if (kind.limit() == GateKind.Limit.SHARE
                && !(statement != null && metric.is(Metric.Trait.OF_AN_EXECUTION))) {
              checkRegression(gate.field(GateKeys.limit(kind)), metric, limit);
            }
            if (kind == GateKind.ANSWERS && !scenario.hasAnswers()) {
              gate.field(ANSWERS).reject("only sql, queries and replay workloads have answers");
            }
            covered(
                    gate,
                    chosen,
                    scenario,
                    kind,
                    against == null && kind.limit() != GateKind.Limit.VALUE)
                .forEach(
                    variant ->
                        add(
                            new Gate(
                                scenario, variant, metric, kind, limit, statement, against, terms),
                            gate.mapping()));
          });
    }
  }

  private static @Nullable String statement(Field field, Scenario scenario) {
    return field.isPresent() ? scenario.job().statements().named(field).orElse(null) : null;
  }

  private static Optional<String> whyNotMeasuredForAStatement(Scenario scenario, Metric metric) {
    Set<Metric> measured = EnumSet.of(scenario.statementMetric());
    measured.addAll(Metric.having(Metric.Trait.OF_AN_EXECUTION));
    if (scenario.job().timing() == Job.Timing.WHOLE) {
      measured.addAll(Metric.having(Metric.Trait.OF_A_SCRIPT));
    }
    return measured.contains(metric)
        ? Optional.empty()
        : Optional.of(
            "a statement of this workload has "
                + measured.stream().map(Metric::toString).collect(joining(", ")));
  }

  private void add(Gate gate, Field source) {
    if (++covered > MAX_GATES) {
      source.reject("the gates cover more than " + MAX_GATES + " variants and scenarios in all");
      source.throwErrors();
    }
    gates.putIfAbsent(
        new Identity(
            gate.scenario().workload(),
            gate.scenario().name(),
            gate.variant().name(),
            gate.metric(),
            gate.kind(),
            gate.limit(),
            gate.statement(),
            gate.against(),
            gate.terms()),
        gate);
  }

  private static Map<GateKind, Double> limits(Given gate) {
    Map<GateKind, Double> limits = new EnumMap<>(GateKind.class);
    for (GateKind kind : GateKind.values()) {
      (kind == GateKind.ANSWERS
              ? gate.find(ANSWERS).filter(GateKeys.SAME::equals).map(_ -> 0.0)
              : gate.find(GateKeys.limit(kind)))
          .ifPresent(limit -> limits.put(kind, limit));
    }
    long given = Stream.of(GateKind.values()).map(GateKeys::limit).filter(gate::has).count();
    if (given == gate.find(ANSWERS).filter(GateKeys.ANY::equals).stream().count()) {
      gate.mapping().reject("a gate needs max_regression, max or min, or answers: same");
    }
    if (limits.getOrDefault(GateKind.MIN, 0.0)
        > limits.getOrDefault(GateKind.MAX, Double.MAX_VALUE)) {
      gate.reject(GateKeys.limit(GateKind.MIN), "min is above max, so nothing could pass");
    }
    return limits;
  }

  private static void checkRegression(Field field, Metric metric, double limit) {
    if (!metric.is(Metric.Trait.JUDGED)) {
      field.reject(
          "max_regression applies to tps, elapsed_ms and the latencies; limit "
              + metric
              + " with max or min");
    } else if (metric.higherIsBetter() && limit >= 1) {
      field.reject(metric + " cannot be more than 100% lower, so this gate could never fail");
    }
  }

  private List<Variant> covered(
      Given gate, List<Variant> chosen, Scenario scenario, GateKind kind, boolean needsBaseline) {
    List<Variant> running =
        chosen.stream().filter(variant -> variant.runs(scenario.workload())).toList();
    List<Variant> covered =
        running.stream()
            .filter(variant -> !needsBaseline || !variant.name().equals(baseline.name()))
            .toList();
    if (covered.isEmpty() && !chosen.isEmpty()) {
      gate.field(VARIANT)
          .reject(
              running.isEmpty()
                  ? "this variant does not run the workload " + scenario.workload()
                  : kind + " needs a variant to compare with the baseline, " + baseline.name());
    }
    return covered;
  }

  private List<Variant> variants(Field field) {
    if (!field.isPresent()) {
      return variants;
    }
    List<String> names = variants.stream().map(Variant::name).toList();
    List<String> wanted =
        field.oneOrMany().stream()
            .flatMap(item -> item.reference("variant", names).stream())
            .toList();
    return variants.stream().filter(variant -> wanted.contains(variant.name())).toList();
  }

  /** A gate's {@code scenario} may name only some of the swept keys, in any order. */
  private List<Scenario> scenarios(Given gate) {
    Optional<String> workload = gate.field(WORKLOAD).reference("workload", workloads);
    Optional<ScenarioName> wanted =
        gate.field(SCENARIO).name().map(ScenarioName::normalize).map(ScenarioName::parse);
    List<Scenario> ofWorkload =
        scenarios.stream().filter(each -> workload.equals(Optional.of(each.workload()))).toList();
    List<Scenario> found =
        ofWorkload.stream()
            .filter(each -> wanted.stream().allMatch(ScenarioName.parse(each.name())::includes))
            .toList();
    if (found.isEmpty() && !ofWorkload.isEmpty()) {
      gate.field(SCENARIO)
          .expected(
              "one of " + ofWorkload.stream().map(Scenario::name).limit(20).collect(joining("; ")));
    }
    return found;
  }
}
