package io.pgtrial.report;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.IoFinding;
import io.pgtrial.api.run.Why;
import io.pgtrial.report.Block.Beside;
import io.pgtrial.report.Block.Code;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What may explain a comparison, in words. */
public final class WhyWording {
  private static final int LONGEST_VALUE = 60;

  private WhyWording() {}

  /** The two query plans, if they differ. */
  public static Optional<Why.Difference> plans(Why why) {
    return why.differences().stream()
        .filter(difference -> difference.kind() == Why.Kind.PLAN)
        .findFirst();
  }

  /** Each variant's name, with its query plan under it. */
  public static Optional<String> plansText(Comparison row) {
    return plans(row.why())
        .map(
            plans ->
                "Plan on %s:\n%sPlan on %s:\n%s"
                    .formatted(
                        row.baseline(), String.valueOf(plans.baseline()).indent(2),
                        row.variant(), String.valueOf(plans.variant()).indent(2)));
  }

  public static String describe(Why.Difference difference) {
    String change =
        "%s %s%s -> %s%s"
            .formatted(
                difference.name(),
                shown(difference.baseline()),
                bracketed(difference.baselineSource()),
                shown(difference.variant()),
                bracketed(difference.variantSource()));
    return switch (difference.kind()) {
      case PLAN -> "query plan";
      case SETUP -> "setup";
      case DEFAULT -> change + " (default)";
      case VERSION, SETTING, BUILD, ROWS -> change;
    };
  }

  public static String describe(Why.Movement movement) {
    Optional<Metric> metric = Words.parse(Metric.class, movement.name());
    Metric unit = metric.orElse(Metric.ELAPSED_MS);
    String name =
        metric.isPresent()
            ? movement.name()
            : movement.name().replaceFirst("^wait:([^:]*):", "$1 in ");
    return name
        + " "
        + Figures.value(unit, movement.baseline())
        + " -> "
        + Figures.value(unit, movement.variant());
  }

  /** Says in a clause what a finding rules out. */
  public static String claim(IoFinding finding) {
    return finding.gainedAnyway()
        ? "The gain is not from overlapping reads of the device"
        : "Asynchronous I/O could not have helped";
  }

  public static String describe(IoFinding.Cause cause) {
    return switch (cause) {
      case CACHED -> "the data was cached";
      case INDEX_SCANS_ONLY -> "the plan has only index scans";
      case WORKLOAD_CPU_BOUND -> "the workload was CPU-bound";
      case HOST_CPU_BOUND -> "the host was CPU-bound";
      case DEVICE_SATURATED -> "the device was saturated";
    };
  }

  private static String bracketed(@Nullable String source) {
    return source == null ? "" : " (" + source + ")";
  }

  private static String shown(@Nullable String value) {
    if (value == null) {
      return "(none)";
    }
    return value.isEmpty()
        ? "''"
        : value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
  }

  /** Sets two query plans side by side, less any that is unknown. */
  static Block plans(
      String baseline, @Nullable String ofBaseline, String variant, @Nullable String ofVariant) {
    return new Beside(
        Block.shown(
            List.of(
                new Code("Plan on " + baseline, requireNonNullElse(ofBaseline, "")),
                new Code("Plan on " + variant, requireNonNullElse(ofVariant, "")))));
  }
}
