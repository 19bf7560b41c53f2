package io.pgtrial.driver.answers;

import io.pgtrial.driver.answers.Answer.Part;
import io.pgtrial.driver.answers.Answer.Source;
import io.pgtrial.driver.jdbc.ResultDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An answer of the baseline, and what the baseline has been seen not to keep steady in it. Only the
 * rest is expected of a variant.
 */
final class Expectation implements Prober.Selection {
  /** What can vary in a part of an answer, apart from its single columns. */
  enum Aspect {
    COUNT,
    /** Which values stand together in a row. */
    ROWS,
    ORDER
  }

  private record Varying(Source source, Aspect aspect) {}

  private record Column(Source source, int index) {}

  private final Set<Varying> varying = new HashSet<>();
  private final Set<Column> unsteady = new HashSet<>();
  private final Map<Column, Sightings> sightings = new HashMap<>();
  private final Set<Source> ordered;
  private Answer.Worked answer;

  /** The answer must have been taken with all of its columns selected. */
  Expectation(Answer.Worked answer, Execution execution) {
    this.answer = answer;
    this.ordered =
        IntStream.range(0, execution.body().size())
            .filter(index -> Ordering.of(execution.body().get(index)).isAsked())
            .mapToObj(Answer.Statement::new)
            .collect(Collectors.toSet());
    answer.parts().forEach(this::sight);
  }

  /** Copies all but the sightings. */
  private Expectation(Expectation original) {
    answer = original.answer;
    ordered = original.ordered;
    varying.addAll(original.varying);
    unsteady.addAll(original.unsteady);
  }

  Answer.Worked answer() {
    return answer;
  }

  /** Replaces the answer by one that was taken with the columns that are selected now. */
  void replace(Answer.Worked other) {
    answer = other;
  }

  /** Whether columns have been found unsteady since the answer was taken. */
  boolean isStale() {
    return answer.parts().stream().anyMatch(part -> !isCurrent(part));
  }

  /** Counts the things that have been found to vary. The count never falls. */
  int variations() {
    return varying.size() + unsteady.size();
  }

  /** The order is expected only of a statement that asks for one. */
  boolean keeps(Source source, Aspect aspect) {
    return !varying.contains(new Varying(source, aspect))
        && (aspect != Aspect.ORDER || ordered.contains(source));
  }

  boolean keeps(Source source, int column) {
    return !unsteady.contains(new Column(source, column));
  }

  /**
   * Returns what was seen of an unsteady column of the user's data. Counters and clocks of the
   * server itself follow no rule.
   */
  Optional<Sightings> unsteady(Source source, int column) {
    return Optional.ofNullable(sightings.get(new Column(source, column)))
        .filter(
            _ ->
                !keeps(source, column)
                    && keeps(source, Aspect.COUNT)
                    && answer.reads() == Answer.Reads.USER_DATA);
  }

  /** Stops expecting anything of the unsteady columns. */
  void forgetSightings() {
    sightings.clear();
  }

  boolean hasUnsteadyColumn() {
    return !unsteady.isEmpty();
  }

  /**
   * Returns the values that another answer has in the columns that keep changing on the baseline,
   * by the columns' names.
   */
  Map<String, Long> changingColumns(Answer.Worked other) {
    Map<String, Long> values = new TreeMap<>();
    for (Part own : answer.parts()) {
      other
          .part(own.source())
          .ifPresent(
              part -> {
                List<Integer> positions = positions(own, part.names());
                IntStream.range(0, positions.size())
                    .filter(
                        index ->
                            positions.get(index) >= 0
                                && unsteady(own.source(), index)
                                    .filter(Sightings::keepsChanging)
                                    .isPresent())
                    .forEach(
                        index ->
                            values.put(
                                own.names().get(index),
                                part.digest()
                                    .columns()
                                    .get(positions.get(index))
                                    .values()
                                    .exact()));
              });
    }
    return values;
  }

  /** Whether the rows themselves, or an order that was asked for, have varied. */
  boolean hasVaryingRows() {
    return varying.stream().anyMatch(each -> each.aspect() != Aspect.COUNT);
  }

  /** Whether the answer has values, and the baseline keeps none of them steady. */
  boolean hasNoSteadyColumn() {
    List<Column> all =
        answer.parts().stream()
            .filter(part -> part.digest().count() > 0)
            .flatMap(
                part ->
                    IntStream.range(0, part.types().size())
                        .mapToObj(index -> new Column(part.source(), index)))
            .toList();
    return varying.stream().anyMatch(each -> each.aspect() == Aspect.COUNT)
        || (!all.isEmpty() && unsteady.containsAll(all));
  }

  /** Whether another answer of the baseline shares all that is still expected. */
  boolean isMetBy(Answer.Worked other) {
    Expectation copy = new Expectation(this);
    copy.learn(other);
    return copy.variations() == variations();
  }

  /** Stops expecting whatever another answer of the baseline does not share. */
  void learn(Answer.Worked other) {
    for (Part own : answer.parts()) {
      Source source = own.source();
      Optional<Part> found = other.part(source);
      if (found.map(Part::count).orElse(0L) != own.count()) {
        varying.add(new Varying(source, Aspect.COUNT));
        IntStream.range(0, own.types().size()).forEach(index -> forget(source, index));
      } else if (found.isPresent() && found.get().names().equals(own.names())) {
        learn(own, found.get());
        sight(found.get());
      }
    }
  }

  /** Stops expecting the values of the columns of one type. */
  void forgetType(String type) {
    for (Part part : answer.parts()) {
      IntStream.range(0, part.types().size())
          .filter(index -> part.types().get(index).equals(type))
          .forEach(index -> forget(part.source(), index));
    }
  }

  @Override
  public Set<Integer> among(Source source, List<String> names) {
    List<Integer> positions =
        answer.part(source).map(own -> positions(own, names)).orElse(List.of());
    return IntStream.range(0, positions.size())
        .filter(index -> keeps(source, index) && positions.get(index) >= 0)
        .mapToObj(positions::get)
        .collect(Collectors.toSet());
  }

  /**
   * Finds each of a part's columns among other names, in order and passing over any that were
   * added. The position of a column that is missing is -1.
   */
  static List<Integer> positions(Part part, List<String> names) {
    List<Integer> positions = new ArrayList<>();
    int next = 0;
    for (String name : part.names()) {
      int offset = names.subList(next, names.size()).indexOf(name);
      positions.add(offset < 0 ? -1 : next + offset);
      next += offset + 1;
    }
    return positions;
  }

  private void learn(Part own, Part other) {
    Source source = own.source();
    List<ResultDigest.Column> columns = own.digest().columns();
    for (int index = 0; index < columns.size(); index++) {
      if (!columns.get(index).values().matches(other.digest().columns().get(index).values())) {
        forget(source, index);
      }
    }
    if (isCurrent(own) && isCurrent(other)) {
      if (!own.digest().rows().matches(other.digest().rows())) {
        varying.add(new Varying(source, Aspect.ROWS));
      }
      if (ordered.contains(source) && !own.digest().order().matches(other.digest().order())) {
        varying.add(new Varying(source, Aspect.ORDER));
      }
    }
  }

  private boolean isCurrent(Part part) {
    List<ResultDigest.Column> columns = part.digest().columns();
    return IntStream.range(0, columns.size())
        .allMatch(index -> columns.get(index).selected() == keeps(part.source(), index));
  }

  private void sight(Part part) {
    IntStream.range(0, part.types().size())
        .forEach(
            index ->
                sightings
                    .computeIfAbsent(new Column(part.source(), index), _ -> new Sightings())
                    .add(part.digest().columns().get(index)));
  }

  private void forget(Source source, int column) {
    unsteady.add(new Column(source, column));
  }
}
