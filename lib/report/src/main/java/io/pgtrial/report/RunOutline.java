package io.pgtrial.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Findings;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Recommendation;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.report.Block.Beside;
import io.pgtrial.report.Block.Bullets;
import io.pgtrial.report.Block.Code;
import io.pgtrial.report.Block.Part;
import io.pgtrial.report.Block.Row;
import io.pgtrial.report.Block.Sentence;
import io.pgtrial.report.Block.Table;
import io.pgtrial.report.Block.Tone;
import io.pgtrial.report.Outline.Medium;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The outline of a run's report: the answer first, then its grounds, and then what may explain it.
 */
public final class RunOutline {
  private final Report report;
  private final Findings findings;
  private final Medium medium;
  private final Charts charts;
  private final StatementWording statements;

  private RunOutline(Report report, Medium medium, Charts charts) {
    this.report = report;
    this.findings = report.findings();
    this.medium = medium;
    this.charts = charts;
    this.statements = new StatementWording(report);
  }

  public static Outline of(Report report, Medium medium, Charts charts) {
    return new RunOutline(report, medium, charts).outline();
  }

  /** Outlines a comparison that was made afresh from stored trials. */
  public static Outline of(Recomparison compared) {
    List<Block> blocks = new ArrayList<>(List.of(notes(compared.notes())));
    blocks.addAll(
        verdicts(Section.of(compared.comparisons(), List.of()), compared.margin(), Charts.NONE));
    blocks.add(why(compared.comparisons(), Medium.TERMINAL));
    return new Outline(
        "Run "
            + compared.run()
            + (compared.paired()
                ? ", paired"
                : " against run " + compared.baselineRun() + ", unpaired"),
        blocks);
  }

  static Block notes(List<String> notes) {
    return new Part("Notes", Tone.CAUTION, List.of(new Bullets(notes)));
  }

  private Outline outline() {
    List<Block> blocks = new ArrayList<>();
    List<String> loads = LoadWording.answers(findings.capacities());
    loads.forEach(sentence -> blocks.add(new Sentence(sentence, Tone.ANSWER)));
    MigrationWording.stalls(report).forEach(stall -> blocks.add(new Sentence(stall, Tone.ANSWER)));
    blocks.add(
        new Bullets(
            Stream.concat(statements.summary().stream(), ReplayWording.summary(findings).stream())
                .toList()));
    // On a phone the summary fills two screens, so a page has the answer above it.
    blocks.add(blocks.size() - (medium == Medium.PAGE ? 1 : 0), answer(!loads.isEmpty()));
    blocks.add(AdviceWording.part(findings, statements));
    blocks.add(
        new Sentence(
            "The run %s %s.".formatted(report.run().id(), Wording.headline(report)), Tone.MUTED));
    blocks.add(
        new Code(
            "",
            Optional.ofNullable(report.run().reason())
                .filter(reason -> reason.contains("\n"))
                .orElse("")));
    blocks.add(Part.of("Outcome: " + outcome(), Wording.gateTable(findings.gates())));
    report.recommendations().stream()
        .filter(each -> !SearchWording.covers(findings, each))
        .forEach(each -> blocks.add(recommendation(each)));
    blocks.addAll(SearchWording.parts(report, medium, charts));
    blocks.addAll(MigrationWording.parts(findings.migrations(), medium));
    blocks.add(statements.part(medium));
    blocks.add(ReplayWording.tables(findings.tables()));
    blocks.add(Part.of("Coverage", beside(Charts.Place.COVERAGE)));
    blocks.add(
        Part.of(
            "Capacity",
            RunCapacityWording.measured(findings.capacities()),
            beside(Charts.Place.LATENCY_BY_RATE)));
    blocks.add(LoadWording.misses(findings.capacities()));
    blocks.add(LoadWording.bySpeed(findings.loads(), findings.capacities()));
    blocks.add(
        Part.of(
            "Scalability",
            beside(Charts.Place.THROUGHPUT_BY_CLIENTS),
            RunCapacityWording.scalability(findings.scalability())));
    blocks.add(notes(NothingCompared.otherNotes(report)));
    blocks.add(Part.of("Emulated disks", beside(Charts.Place.SPEEDUP_BY_LATENCY)));
    blocks.addAll(verdicts(Section.of(report), report.margin(), charts));
    blocks.add(why(SearchStart.otherComparisons(findings), medium));
    blocks.add(trialsLeftOut());
    return new Outline(report.run().name() + ": " + outcome(), blocks);
  }

  /** A run without gates has passed nothing, so it goes by its status. */
  private String outcome() {
    Outcome outcome = report.run().outcome();
    if (report.run().status() == RunStatus.CANCELLED
        || outcome == null
        || (outcome == Outcome.PASSED && findings.gates().isEmpty())) {
      return report.run().status().toString();
    }
    long open =
        findings.gates().stream().filter(gate -> gate.outcome() == Outcome.INCONCLUSIVE).count();
    return outcome
        + (outcome == Outcome.PASSED && open > 0
            ? ", with " + Figures.count(open, "inconclusive gate")
            : "");
  }

  /**
   * Where statements have verdicts and no gate judges them, their summary is the answer. A verdict
   * on their total would hide what broke. The capacities of a replay have been stated above it.
   */
  private Block answer(boolean statedCapacities) {
    boolean isSummarised =
        !statements.summary().isEmpty()
            && !statements.rows().isEmpty()
            && findings.searches().isEmpty()
            && findings.gates().isEmpty()
            && report.run().reason() == null;
    Optional<String> nothing =
        NothingCompared.sentence(SearchStart.otherComparisons(findings), report.trials());
    String answer =
        statedCapacities ? Answer.afterLoads(report) : isSummarised ? "" : Answer.of(report);
    return new Sentence(
        (nothing.filter(sentence -> !answer.contains(sentence)).orElse("") + " " + answer).strip(),
        Tone.ANSWER);
  }

  private Block recommendation(Recommendation recommendation) {
    return Part.of(
        OfVariant.spanHosts(findings.comparisons())
            ? "Recommendation for " + recommendation.host()
            : "Recommendation",
        new Sentence(recommendation.advice(), Tone.PLAIN),
        new Code("", String.join("\n", recommendation.postgresqlConf())));
  }

  private Block beside(Charts.Place place) {
    return new Beside(charts.at(place));
  }

  private static List<Block> verdicts(List<Section> sections, double margin, Charts charts) {
    List<Block> blocks = new ArrayList<>();
    sections.forEach(
        section -> blocks.add(new Part(section.caption(), Tone.PLAIN, charts.of(section))));
    if (sections.stream().anyMatch(section -> !section.comparisons().isEmpty())) {
      blocks.add(new Sentence(Wording.legend(margin), Tone.MUTED));
    }
    return blocks;
  }

  private static Block why(List<Comparison> comparisons, Medium medium) {
    Explanations explanations = new Explanations(comparisons);
    List<Block> blocks =
        new ArrayList<>(
            List.of(
                new Bullets(
                    medium == Medium.TERMINAL ? explanations.brief() : explanations.full())));
    blocks.addAll(explanations.changedPlans());
    return new Part("Why", medium == Medium.COMMENT ? Tone.FOLDED : Tone.PLAIN, blocks);
  }

  /** The notes give the commonest reasons, and a page has room for all of them. */
  private Block trialsLeftOut() {
    Map<List<String>, Long> counts =
        report.trials().stream()
            .filter(trial -> medium == Medium.PAGE && trial.status() != TrialStatus.VALID)
            .collect(
                groupingBy(
                    trial ->
                        List.of(
                            trial.scenarioKey().title(),
                            trial.variant(),
                            trial.status().toString(),
                            String.valueOf(trial.reason())),
                    LinkedHashMap::new,
                    counting()));
    return Part.of(
        "Trials left out",
        Table.of(
            List.of("workload", "variant", "status", "reason", "trials"),
            counts.entrySet(),
            count ->
                Row.of(
                    Stream.concat(count.getKey().stream(), Stream.of(count.getValue().toString()))
                        .toArray(String[]::new))));
  }
}
