package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.plan.Variant;
import io.pgtrial.report.Block;
import io.pgtrial.report.Section;
import io.pgtrial.report.VerdictWord;
import io.pgtrial.report.Wording;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
    List<String> varying =
        compared.stream()
            .flatMap(variant -> variant.settings().keySet().stream())
            .distinct()
            .filter(
                name ->
                    compared.stream()
                            .flatMap(variant -> Stream.ofNullable(variant.settings().get(name)))
                            .distinct()
                            .count()
                        > 1)
            .toList();
    if (varying.size() < 2) {
      return Optional.empty();
    }
    // The columns are the setting that most variants give, since a matrix leaves out settings that
    // cannot matter.
    String across =
        Collections.max(
            varying.reversed(),
            comparing(
                name ->
                    compared.stream()
                        .filter(variant -> variant.settings().containsKey(name))
                        .count()));
    Map<String, Map<String, Cell>> rows = new LinkedHashMap<>();
    for (Variant variant : compared) {
      String row =
          varying.stream()
              .filter(name -> !name.equals(across) && variant.settings().containsKey(name))
              .map(name -> name + "=" + variant.settings().get(name))
              .collect(joining(", "));
      String column = variant.settings().getOrDefault(across, DEFAULT);
      // Variants that differ in something else would share a cell, so the later one gets a row of
      // its own.
      boolean taken = row.isEmpty() || rows.getOrDefault(row, Map.of()).containsKey(column);
      rows.computeIfAbsent(taken ? variant.name() : row, _ -> new HashMap<>())
          .put(column, cell(comparison(section, variant).orElseThrow()));
    }
    return Optional.of(
        new HeatMap(
            across,
            compared.stream()
                .map(variant -> variant.settings().getOrDefault(across, DEFAULT))
                .distinct()
                .toList(),
            rows));
  }

  private static Optional<Comparison> comparison(Section section, Variant variant) {
    return section.comparisons().stream()
        .filter(row -> row.variant().equals(variant.name()))
        .findFirst();
  }

  private static Cell cell(Comparison row) {
    double size = Math.abs(Math.log(requireNonNullElse(row.speedup(), 1.0)));
    int strength = size > Math.log(2) ? 3 : size > Math.log(1.25) ? 2 : 1;
    return new Cell(
        Wording.speedup(row),
        VerdictWord.of(row),
        row.verdict() == Verdict.BETTER || row.verdict() == Verdict.WORSE
            ? row.verdict() + "-" + strength
            : "unshaded");
  }
}
