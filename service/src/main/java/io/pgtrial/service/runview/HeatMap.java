package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.plan.Variant;
import io.pgtrial.report.Block;
import io.pgtrial.report.Section;
import io.pgtrial.report.VerdictWord;
import io.pgtrial.report.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A tuning matrix: a column for each value of one setting, and a row for each combination of the
 * others.
 */
public record HeatMap(String setting, List<String> columns, Map<String, Map<String, Cell>> rows)
    implements Block.Chart {
  private static final String DEFAULT = "default";

  /** The shade is a CSS class. Only a verdict gives one, so that noise stays uncoloured. */
  public record Cell(String speedup, String detail, String shade) {}

  /** Makes the heat map, if at least two settings vary. */
  static Optional<HeatMap> of(Section section, List<Variant> variants) {
    List<Variant> compared =
        variants.stream().filter(variant -> comparison(section, variant).isPresent()).toList();
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (Variant variant : compared) {
      variant
          .settings()
          .forEach(
              (name, value) -> values.computeIfAbsent(name, _ -> new ArrayList<>()).add(value));
    }
    values.values().removeIf(given -> Set.copyOf(given).size() < 2);
    List<String> varying = List.copyOf(values.keySet());
    if (varying.size() < 2) {
      return Optional.empty();
    }
    // The columns are the setting that most variants give, since a matrix leaves out settings that
    // cannot matter.
    String across =
        Collections.max(
            varying.reversed(), comparing(name -> requireNonNull(values.get(name)).size()));
    Set<String> columns = new LinkedHashSet<>();
    Map<String, Map<String, Cell>> rows = new LinkedHashMap<>();
    for (Variant variant : compared) {
      String row =
          varying.stream()
              .filter(name -> !name.equals(across) && variant.settings().containsKey(name))
              .map(name -> name + "=" + variant.settings().get(name))
              .collect(joining(", "));
      String column = variant.settings().getOrDefault(across, DEFAULT);
      columns.add(column);
      // Variants that differ in something else would share a cell, so the later one gets a row of
      // its own.
      boolean taken = row.isEmpty() || rows.getOrDefault(row, Map.of()).containsKey(column);
      rows.computeIfAbsent(taken ? variant.name() : row, _ -> new HashMap<>())
          .put(column, cell(comparison(section, variant).orElseThrow()));
    }
    return Optional.of(new HeatMap(across, List.copyOf(columns), rows));
  }

  private static Optional<Comparison> comparison(Section section, Variant variant) {
    return section.comparisons().stream()
        .filter(row -> row.variant().equals(variant.name()))
        .findFirst();
  }

  private static Cell cell(Comparison row) {
    double size = Math.abs(Math.log(requireNonNullElse(row.speedup(), 1.0)));
    int strength = size > Math.log(2) ? 3 : size > Math.log(1.25) ? 2 : 1;
    boolean decided = row.verdict() == Verdict.BETTER || row.verdict() == Verdict.WORSE;
    String shade = decided ? row.verdict() + "-" + strength : "unshaded";
    return new Cell(Wording.speedup(row), VerdictWord.of(row), shade);
  }
}
