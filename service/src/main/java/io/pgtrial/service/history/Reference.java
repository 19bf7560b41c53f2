package io.pgtrial.service.history;

import io.pgtrial.plan.Against;
import io.pgtrial.report.Figures;
import java.util.ArrayList;
import java.util.List;

/**
 * The earlier points that a gate judges a result against. An accepted point begins a new level. A
 * result is compared with the latest level alone, and all levels tell how much the series varies.
 *
 * @param levels the values of each level, with the latest level first
 * @param changes what is different since the latest of these points, such as the dump, in words
 */
public record Reference(List<List<Double>> levels, List<String> changes) {
  /** An earlier point, and whether someone accepted it as the new normal. */
  public record Point(double value, boolean accepted) {}

  /**
   * Takes the latest points. An accepted one does not count towards {@code last}, since it shows
   * where its level is and nothing about the noise.
   */
  public static Reference of(List<Point> newestFirst, int last, List<String> changes) {
    List<List<Double>> levels = new ArrayList<>();
    boolean levelIsOpen = false;
    int counted = 0;
    for (Point point : newestFirst) {
      if (!levelIsOpen) {
        levels.add(new ArrayList<>());
      }
      levels.getLast().add(point.value());
      levelIsOpen = !point.accepted();
      if (levelIsOpen && ++counted == last) {
        break;
      }
    }
    return new Reference(levels, changes);
  }

  public int size() {
    return levels.stream().mapToInt(List::size).sum();
  }

  /** The degrees of freedom of the variance within the levels. */
  public int degreesOfFreedom() {
    return size() - levels.size();
  }

  /** Whether there are enough points to say how much the series varies. */
  public boolean isEnough() {
    return degreesOfFreedom() >= Against.FEWEST_POINTS - 1;
  }

  /** Says what a result was judged against, or how many points are lacking. */
  public String describe() {
    if (!isEnough()) {
      return "unpaired; its series has %s, and needs %s"
          .formatted(
              Figures.count(size(), "earlier point"),
              Against.FEWEST_POINTS - 1 + Math.max(1, levels.size()));
    }
    return "unpaired, against "
        + Figures.count(levels.getFirst().size(), "earlier run")
        + (levels.size() > 1 ? " at the accepted level" : "")
        + (changes.isEmpty() ? "" : "; changed since: " + String.join(", ", changes));
  }
}
