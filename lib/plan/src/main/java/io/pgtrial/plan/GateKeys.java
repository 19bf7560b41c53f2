package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.INHERITED;
import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.FRACTION;
import static io.pgtrial.document.ValueType.NAMES;
import static io.pgtrial.document.ValueType.choice;
import static io.pgtrial.document.ValueType.number;
import static io.pgtrial.document.ValueType.share;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.ValueType;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a gate. Those of its limits follow from {@link GateKind}. */
final class GateKeys {
  static final String SAME = "same";
  static final String ANY = "any";

  private static final int MAX_REGRESSION_PERCENT = 100_000;
  private static final Keys KEYS = new Keys();

  static final Key<String> WORKLOAD =
      KEYS.add(Key.of("workload", ValueType.NAME, "The workload that it judges.", REQUIRED));
  static final Key<String> SCENARIO =
      KEYS.add(
          Key.of(
              "scenario",
              ValueType.NAME,
              "Swept values, such as clients=10. Default: every scenario."));
  static final Key<List<String>> VARIANT =
      KEYS.add(
          Key.of(
              "variant",
              NAMES,
              "Default: every variant; for max_regression, all but the baseline."));
  static final Key<Metric> METRIC =
      KEYS.add(
          Key.of(
              "metric",
              choice(List.of(Metric.values())),
              "Default: the workload's primary metric."));
  static final Key<String> STATEMENT =
      KEYS.add(
          Key.of(
              "statement", ValueType.NAME, "A query or a script of a mix, or * for each of them."));
  static final Key<String> ANSWERS =
      Key.of(
          GateKind.ANSWERS.toString(), choice(List.of(SAME, ANY)), GateKind.ANSWERS.description());

  /**
   * An accepted name need not be in the workload, since one list can serve the plans of many logs.
   */
  static final Key<List<String>> ACCEPT =
      KEYS.add(
          Key.of(
              "accept",
              NAMES.atMost(1000, "a gate accepts at most %s statements"),
              "Statements that are known to break or answer differently."));

  static final Key<Double> MIN_COVERAGE =
      KEYS.add(
          Key.of(
                  "min_coverage",
                  FRACTION,
                  "The share of a workload's calls that a gate must have judged before it can pass.",
                  INHERITED)
              .orElse(GateTerms.DEFAULT_MIN_COVERAGE));
  static final Key<Against> AGAINST =
      KEYS.add(
          Key.of(
              "against",
              Against.TYPE,
              "Judges max_regression against the earlier points of the result's own series, unpaired."));

  static final Keys ALL =
      KEYS.with(Stream.of(GateKind.values()).map(GateKeys::limit).toList()).with(ANSWERS);

  private GateKeys() {}

  static Key<Double> limit(GateKind kind) {
    return Key.of(
        kind.toString(),
        kind.limit() == GateKind.Limit.SHARE
            ? share(MAX_REGRESSION_PERCENT)
            : number(0, Long.MAX_VALUE),
        kind.description());
  }
}
