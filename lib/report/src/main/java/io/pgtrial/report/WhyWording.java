package io.pgtrial.report;

import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.IoFinding;
import io.pgtrial.api.run.Why;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What may explain a comparison, in words. */
public final class WhyWording {
  private static final int LONGEST_VALUE = 60;

  private WhyWording() {}

  /** Returns one line for the differences between the builds, and one for all others. */
  public static List<String> differences(Why why) {
    Map<Boolean, List<String>> ofBuild =
        why.differences().stream()
            .collect(
                Collectors.partitioningBy(
                    each -> each.kind() == Why.Kind.BUILD,
                    mapping(WhyWording::describe, toList())));
    return Stream.concat(
            sentence("Differs in: ", ofBuild.getOrDefault(false, List.of())),
            sentence("The builds differ in: ", ofBuild.getOrDefault(true, List.of())))
        .toList();
  }

  public static List<String> findings(Why why) {
    List<String> lines =
        sentence(
                "Moved, for each transaction: ",
                why.moved().stream().map(WhyWording::describe).toList())
            .collect(toCollection(ArrayList::new));
    if (why.asynchronousIo() != null) {
      lines.add(why.asynchronousIo());
    }
    return lines;
  }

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

  private static Stream<String> sentence(String opening, List<String> items) {
    return items.isEmpty() ? Stream.empty() : Stream.of(opening + String.join("; ", items) + ".");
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
}
