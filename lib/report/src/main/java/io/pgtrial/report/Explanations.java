package io.pgtrial.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.pgtrial.api.Groups;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.IoFinding;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.api.run.Why;
import io.pgtrial.plan.Variant;
import io.pgtrial.report.Block.Sentence;
import io.pgtrial.report.Block.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Puts what may explain a run's verdicts in sentences, each said once for all the comparisons that
 * share it.
 */
public final class Explanations {
  private final List<Comparison> rows;
  private final boolean manyHosts;
  private final Map<String, Long> rowsOfVariant;
  private final Map<String, Long> rowsOfScenario;

  public Explanations(List<Comparison> comparisons) {
    this.rows = comparisons.stream().filter(row -> row.speedup() != null).toList();
    this.manyHosts = OfVariant.spanHosts(rows);
    this.rowsOfVariant = rows.stream().collect(groupingBy(Comparison::variant, counting()));
    this.rowsOfScenario = rows.stream().collect(groupingBy(this::scenario, counting()));
  }

  /**
   * Says what differed between the variants and their baseline, where asynchronous I/O could not
   * matter, and what moved.
   */
  List<String> full() {
    return Stream.of(
            differences(difference -> "the build's " + WhyWording.describe(difference)),
            asynchronousIo(),
            movements().stream())
        .flatMap(sentences -> sentences)
        .toList();
  }

  /**
   * As {@link #full}, without the builds' details, and with only what moved most in the largest
   * gain and in the largest loss.
   */
  List<String> brief() {
    Comparator<Comparison> bySpeedup = comparing(row -> requireNonNull(row.speedup()));
    List<Comparison> explained = rows.stream().filter(row -> !row.why().moved().isEmpty()).toList();
    Stream<String> extremes =
        Stream.concat(
                explained.stream()
                    .filter(row -> row.verdict() == Verdict.BETTER)
                    .max(bySpeedup)
                    .stream(),
                explained.stream()
                    .filter(row -> row.verdict() == Verdict.WORSE)
                    .min(bySpeedup)
                    .stream())
            .map(row -> movements(row, 1));
    return Stream.of(differences(_ -> "the build"), asynchronousIo(), extremes)
        .flatMap(sentences -> sentences)
        .toList();
  }

  /** Each pair of differing query plans, with the comparisons that had it. */
  List<Block> changedPlans() {
    List<Block> blocks = new ArrayList<>();
    rows.stream()
        .filter(row -> WhyWording.plans(row.why()).isPresent())
        .collect(Groups.by(row -> WhyWording.plans(row.why()).orElseThrow()))
        .forEach(
            (plans, same) -> {
              blocks.add(
                  new Sentence("The query plan changed for " + subject(same) + ".", Tone.PLAIN));
              blocks.add(
                  WhyWording.plans(
                      same.getFirst().baseline(),
                      plans.baseline(),
                      same.getFirst().variant(),
                      plans.variant()));
            });
    return blocks;
  }

  /** A sentence for each comparison in which counters or waits moved. */
  public List<String> movements() {
    return rows.stream()
        .filter(row -> !row.why().moved().isEmpty())
        .map(row -> movements(row, Integer.MAX_VALUE))
        .toList();
  }

  private String movements(Comparison row, int most) {
    return name(row)
        + ", for each transaction: "
        + row.why().moved().stream().limit(most).map(WhyWording::describe).collect(joining("; "))
        + ".";
  }

  private Stream<String> differences(Function<Why.Difference, String> ofBuild) {
    Map<String, List<Comparison>> byDifference = new LinkedHashMap<>();
    for (Comparison row : rows) {
      row.why().differences().stream()
          .filter(difference -> !isInName(row, difference))
          .map(
              difference ->
                  difference.kind() == Why.Kind.BUILD
                      ? ofBuild.apply(difference)
                      : WhyWording.describe(difference))
          .distinct()
          .forEach(text -> byDifference.computeIfAbsent(text, _ -> new ArrayList<>()).add(row));
    }
    return byDifference.entrySet().stream()
        .collect(Groups.by(each -> subject(each.getValue())))
        .entrySet()
        .stream()
        .map(
            group ->
                "What differs for "
                    + group.getKey()
                    + ": "
                    + group.getValue().stream().map(Map.Entry::getKey).collect(joining("; "))
                    + ".");
  }

  /** A matrix names each variant after its values, so the table has shown those already. */
  private static boolean isInName(Comparison row, Why.Difference difference) {
    String suffix =
        difference.name().equals(Variant.IO_METHOD) ? "-" : "-" + difference.name() + "=";
    return row.paired()
        && difference.baselineSource() == null
        && (row.variant() + "-").contains(suffix + difference.variant() + "-");
  }

  /** Groups the findings by claim and then by cause. Their figures stay in the JSON report. */
  private Stream<String> asynchronousIo() {
    return rows.stream()
        .filter(row -> row.why().asynchronousIoFinding() != null)
        .collect(
            groupingBy(
                row -> WhyWording.claim(finding(row)),
                LinkedHashMap::new,
                Groups.by(row -> WhyWording.describe(finding(row).cause()))))
        .entrySet()
        .stream()
        .map(
            claim ->
                claim.getKey()
                    + claim.getValue().entrySet().stream()
                        .map(
                            cause ->
                                " for " + subject(cause.getValue()) + " (" + cause.getKey() + ")")
                        .collect(joining(", nor"))
                    + ".");
  }

  private static IoFinding finding(Comparison row) {
    return requireNonNull(row.why().asynchronousIoFinding());
  }

  /** Names some of the comparisons as briefly as is still exact. */
  private String subject(List<Comparison> some) {
    Set<String> variants =
        some.stream().map(Comparison::variant).collect(toCollection(LinkedHashSet::new));
    Set<String> scenarios =
        some.stream().map(this::scenario).collect(toCollection(LinkedHashSet::new));
    if (sum(rowsOfVariant, variants) == some.size()) {
      return some.size() == rows.size() && variants.size() > 1
          ? "every variant"
          : Lists.inWords(variants);
    }
    if (sum(rowsOfScenario, scenarios) == some.size()) {
      return Lists.inWords(scenarios);
    }
    return variants.size() * scenarios.size() == some.size()
        ? Lists.inWords(variants) + " in " + Lists.inWords(scenarios)
        : Lists.inWords(some.stream().map(this::name).toList());
  }

  private static long sum(Map<String, Long> counts, Set<String> names) {
    return names.stream().mapToLong(name -> counts.getOrDefault(name, 0L)).sum();
  }

  private String name(Comparison row) {
    return row.variant() + " in " + scenario(row);
  }

  private String scenario(Comparison row) {
    return row.scenarioKey().title(manyHosts);
  }
}
