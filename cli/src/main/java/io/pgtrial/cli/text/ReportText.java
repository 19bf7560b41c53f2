package io.pgtrial.cli.text;

import io.pgtrial.api.Groups;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Recommendation;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.StatementVerdict;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.report.Answer;
import io.pgtrial.report.CapacityWording;
import io.pgtrial.report.Explanations;
import io.pgtrial.report.Figures;
import io.pgtrial.report.NothingCompared;
import io.pgtrial.report.Recommendations;
import io.pgtrial.report.Section;
import io.pgtrial.report.StatementWording;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import io.pgtrial.report.Wording;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.text.WordUtils;

/**
 * Lays a report out for a terminal or a log: the answer first, then the tables, the explanations
 * and the notes.
 */
public final class ReportText {
  private static final int WIDTH = 116;
  private static final int MOST_STATEMENTS = 20;

  private final StringBuilder text = new StringBuilder();

  private ReportText() {}

  public static String of(Report report) {
    ReportText page = new ReportText();
    StatementWording statements = new StatementWording(report);
    if (!statements.summary().isEmpty()) {
      statements.summary().forEach(line -> page.line(wrap(line, "  ")));
      page.line("");
    }
    page.line(
        report.run().name()
            + ": "
            + NothingCompared.in(report).map(why -> why + ".\nRun ").orElse("")
            + Wording.headline(report));
    page.answer(report, statements);
    page.statements(statements);
    page.verdicts(Section.of(report), report.margin());
    page.notes(NothingCompared.otherNotes(report));
    return Terminal.printable(page.text.toString());
  }

  public static String of(Recomparison compared) {
    ReportText page = new ReportText();
    List<Section> sections = Section.of(compared.comparisons(), List.of());
    page.line(
        "Run "
            + compared.run()
            + (compared.paired()
                ? ", paired"
                : " against run " + compared.baselineRun() + ", unpaired"));
    page.verdicts(sections, compared.margin());
    page.notes(compared.notes());
    return Terminal.printable(page.text.toString());
  }

  /**
   * Prints whatever the run was for. A run with no gate, recommendation or capacity gets a sentence
   * instead.
   */
  private void answer(Report report, StatementWording statements) {
    int lengthBefore = text.length();
    if (report.run().reason() != null) {
      line("\nError: " + report.run().reason());
    }
    if (!report.findings().gates().isEmpty()) {
      table(
          "Outcome: " + report.run().outcome() + reservation(report),
          Wording.gateTable(report.findings().gates()));
    }
    Recommendations.byHeading(report).forEach(this::recommendation);
    table("Capacity:", CapacityWording.measured(report.findings().capacities()));
    table(
        "Scalability, by the Universal Scalability Law:",
        CapacityWording.scalability(report.findings().scalability()));
    if (text.length() == lengthBefore
        && (statements.summary().isEmpty() || statements.rows().isEmpty())
        && NothingCompared.in(report).isEmpty()) {
      line("\n" + wrap(Answer.of(report), "  "));
    }
  }

  private static String reservation(Report report) {
    long open =
        report.findings().gates().stream()
            .filter(gate -> gate.outcome() == Outcome.INCONCLUSIVE)
            .count();
    return report.run().outcome() == Outcome.PASSED && open > 0
        ? ", with " + Figures.count(open, "inconclusive gate")
        : "";
  }

  /** The scenarios share one table, and so its headings and the width of its columns. */
  private void verdicts(List<Section> sections, double margin) {
    for (List<Section> alike :
        sections.stream().collect(Groups.by(section -> section.comparisons().isEmpty())).values()) {
      List<List<List<String>>> tables = alike.stream().map(Section::table).toList();
      List<List<String>> rows = new ArrayList<>(List.of(tables.getFirst().getFirst()));
      tables.forEach(table -> rows.addAll(table.subList(1, table.size())));
      Iterator<String> lines =
          TextTable.of(rows).alignRight(1, 2, 4).toString().indent(2).lines().iterator();
      line("\n" + lines.next());
      for (int index = 0; index < alike.size(); index++) {
        line(alike.get(index).caption());
        tables.get(index).stream().skip(1).forEach(_ -> line(lines.next()));
      }
    }
    List<Comparison> comparisons =
        sections.stream().flatMap(section -> section.comparisons().stream()).toList();
    if (!comparisons.isEmpty()) {
      line(
          comparisons.stream().anyMatch(row -> row.verdict() == Verdict.EQUIVALENT)
              ? Wording.legend(margin)
              : "A speedup above 1 favours the variant.");
    }
    why(new Explanations(comparisons));
  }

  private void statements(StatementWording statements) {
    table("Statements, worst first:", statements.table(MOST_STATEMENTS));
    statements.rest(MOST_STATEMENTS).ifPresent(this::line);
    statements.rows().stream()
        .filter(
            row ->
                row.verdict() == StatementVerdict.WORSE
                    || !StatementWording.findings(row).isEmpty())
        .limit(MOST_STATEMENTS)
        .forEach(
            row -> {
              line(
                  "\n"
                      + statements.name(row)
                      + ": "
                      + Texts.cut(row.text().strip().replaceAll("\\s+", " "), 2 * WIDTH));
              StatementWording.findings(row).forEach(finding -> line("    " + finding));
            });
  }

  private void why(Explanations explanations) {
    List<String> sentences = explanations.brief();
    if (!sentences.isEmpty()) {
      line("\nWhy:");
      sentences.forEach(sentence -> line("- " + wrap(sentence, "  ")));
    }
    explanations
        .changedPlans()
        .forEach(
            (subject, plans) -> {
              line("- The query plan changed for " + subject + ":");
              text.append(plans.indent(4));
            });
  }

  private void recommendation(String heading, Recommendation recommendation) {
    line("\n" + wrap(heading + ": " + recommendation.advice(), "  "));
    recommendation.postgresqlConf().forEach(setting -> line("    " + setting));
  }

  private void notes(List<String> notes) {
    if (!notes.isEmpty()) {
      line("\nNotes:");
      notes.forEach(note -> line("- " + note));
    }
  }

  /** Prints a table, unless it has no rows below its headings. */
  private void table(String title, List<List<String>> rows) {
    if (rows.size() > 1) {
      line("\n" + title);
      text.append(TextTable.of(rows).toString().indent(2));
    }
  }

  private void line(String line) {
    text.append(line).append('\n');
  }

  private static String wrap(String line, String indent) {
    return WordUtils.wrap(line, WIDTH - indent.length(), "\n" + indent, false);
  }
}
