package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Groups;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.run.Trial;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares query plans by their shape, without the values that a script happened to draw. */
final class PlanShapes {
  private static final Pattern VALUE =
      Pattern.compile(
          "'(?:[^']++|'')*+'(?:::(?:integer|bigint|numeric)\\b)?|(?<![\\w.$\"])\\d[\\d.]*+");
  private static final Pattern HEADING = Pattern.compile("(?m)^(?=" + PlanText.HEADING + ")");

  /**
   * One statement's plan.
   *
   * @param skipScans absent if it is not known
   */
  private record Shape(List<String> nodes, @Nullable List<String> skipScans) {
    static Shape of(String plan) {
      List<String> lines =
          plan.lines()
              .filter(line -> !line.startsWith(PlanText.INDEX_BUFFERS))
              .map(Shape::withoutValues)
              .toList();
      return new Shape(
          lines.stream()
              .filter(
                  line ->
                      !line.startsWith(PlanText.SKIP_SCAN)
                          && !line.equals(PlanText.SKIP_SCAN_UNKNOWN))
              .toList(),
          lines.contains(PlanText.SKIP_SCAN_UNKNOWN)
              ? null
              : lines.stream().filter(line -> line.startsWith(PlanText.SKIP_SCAN)).toList());
    }

    boolean differsFrom(Shape other) {
      return !nodes.equals(other.nodes)
          || (skipScans != null && other.skipScans != null && !skipScans.equals(other.skipScans));
    }

    private static String withoutValues(String line) {
      return line.contains("Workers Planned:") ? line : VALUE.matcher(line).replaceAll("?");
    }
  }

  private PlanShapes() {}

  /** Returns the first query plan that has the shape which most of the trials had. */
  static Optional<String> usual(List<Trial> trials) {
    return usualAmong(
        trials.stream().flatMap(trial -> Stream.ofNullable(trial.evidence().queryPlan())));
  }

  static Optional<String> usualAmong(Stream<String> plans) {
    Map<String, Map<String, Shape>> shapes = new HashMap<>();
    return plans
        .collect(Groups.by(plan -> shapes.computeIfAbsent(plan, PlanShapes::byStatement)))
        .values()
        .stream()
        .max(comparing(List::size))
        .map(List::getFirst);
  }

  /** The plans of one script of a mix, which are empty if it has none. */
  static String ofScript(String plans, String script) {
    return Stream.of(HEADING.split(plans, -1))
        .filter(plan -> plan.startsWith(PlanText.HEADING + script + ", line "))
        .collect(joining())
        .strip();
  }

  /**
   * Whether any statement's plan changed shape. A statement with a plan on one side only, as a rare
   * branch may have, does not count.
   */
  static boolean differ(String plans, String otherPlans) {
    Map<String, Shape> others = byStatement(otherPlans);
    return byStatement(plans).entrySet().stream()
        .anyMatch(
            statement ->
                statement
                    .getValue()
                    .differsFrom(others.getOrDefault(statement.getKey(), statement.getValue())));
  }

  private static Map<String, Shape> byStatement(String plans) {
    Map<String, Shape> shapes = new HashMap<>();
    for (String plan : HEADING.split(plans, -1)) {
      String heading =
          plan.startsWith(PlanText.HEADING) ? plan.lines().findFirst().orElseThrow() : "";
      // Two commands on one line have the same heading.
      shapes.put(shapes.containsKey(heading) ? heading + shapes.size() : heading, Shape.of(plan));
    }
    return shapes;
  }
}
