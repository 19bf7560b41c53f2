package io.pgtrial.api.report;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Why;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What may explain a comparison, in words. */
public final class WhyWording {
  private static final int LONGEST_VALUE = 60;

  private WhyWording() {}

  /** Up to three lines: what differed, what moved, and the word on asynchronous I/O. */
  public static List<String> lines(Why why) {
    List<String> lines = new ArrayList<>();
    if (!why.differences().isEmpty()) {
      lines.add(
          "Differs in: "
              + why.differences().stream().map(WhyWording::describe).collect(joining("; "))
              + ".");
    }
    if (!why.moved().isEmpty()) {
      lines.add(
          "Moved, for each transaction: "
              + why.moved().stream().map(WhyWording::describe).collect(joining("; "))
              + ".");
    }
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
        difference.name()
            + " "
            + shown(difference.baseline())
            + " -> "
            + shown(difference.variant());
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

  private static String shown(@Nullable String value) {
    if (value == null) {
      return "(none)";
    }
    return value.isEmpty()
        ? "''"
        : value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
  }
}
