package io.pgtrial.cli.text;

import io.pgtrial.api.internal.NothingCompared;
import io.pgtrial.api.report.CapacityWording;
import io.pgtrial.api.report.Section;
import io.pgtrial.api.report.WhyWording;
import io.pgtrial.api.report.Wording;
import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.api.run.Report;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.text.WordUtils;

/** A report for a terminal or a log: the verdict tables, why, and last what decides the outcome. */
public final class ReportText {
  private static final int WIDTH = 116;

  private final StringBuilder text = new StringBuilder();

  private ReportText() {}

  public static String of(Report report) {
    ReportText page = new ReportText();
    List<Section> sections = Section.of(report);
    page.line(
        report.name()
            + ": "
            + NothingCompared.in(report).map(why -> why + ".\nRun ").orElse("")
            + Wording.headline(report));
    page.verdicts(sections, report.margin());
    page.best(sections, report.bestVariants());
    page.table("Capacity:", CapacityWording.measured(report.capacities()));
    page.table(
        "Scalability, by the Universal Scalability Law:",
        CapacityWording.scalability(report.scalability()));
    page.notes(NothingCompared.otherNotes(report));
    if (!report.gates().isEmpty()) {
      page.table("Gates:", Wording.gateTable(report.gates()));
      page.line("\nOutcome: " + report.outcome());
    }
    if (report.reason() != null) {
      page.line("\nError: " + report.reason());
    }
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

  private void verdicts(List<Section> sections, double margin) {
    for (Section section : sections) {
      line("\n" + section.caption());
      text.append(Table.of(section.table()).alignRight(1, 2, 4).toString().indent(2));
    }
    if (sections.stream().anyMatch(section -> !section.comparisons().isEmpty())) {
      line("\n" + Wording.legend(margin));
    }
    why(sections);
  }

  /**
   * Variants differ from their baseline alike in most scenarios, so each difference is said once.
   */
  private void why(List<Section> sections) {
    List<String> lines = new ArrayList<>();
    Set<String> said = new HashSet<>();
    for (Section section : sections) {
      for (Comparison row : section.comparisons()) {
        List<String> reasons = new ArrayList<>(WhyWording.differences(row.why()));
        reasons.removeIf(reason -> !said.add(row.variant() + reason));
        reasons.addAll(WhyWording.findings(row.why()));
        if (!reasons.isEmpty()) {
          lines.add("  " + section.title() + ", " + row.variant());
          reasons.forEach(reason -> lines.add("    " + wrap(reason, "      ")));
          WhyWording.plansText(row).ifPresent(plans -> lines.add(plans.indent(4).stripTrailing()));
        }
      }
    }
    if (!lines.isEmpty()) {
      line("\nWhy:");
      lines.forEach(this::line);
    }
  }

  private void best(List<Section> sections, List<BestVariant> bestVariants) {
    for (Section section : sections) {
      section
          .among(bestVariants)
          .ifPresent(
              best -> {
                line("\n" + wrap("Best for " + section.title() + ": " + Wording.best(best), "  "));
                best.postgresqlConf().forEach(setting -> line("    " + setting));
              });
    }
  }

  private void notes(List<String> notes) {
    if (!notes.isEmpty()) {
      line("\nNotes:");
      notes.forEach(note -> line("- " + note));
    }
  }

  /** Nothing if it has only its headings. */
  private void table(String title, List<List<String>> rows) {
    if (rows.size() > 1) {
      line("\n" + title);
      text.append(Table.of(rows).toString().indent(2));
    }
  }

  private void line(String line) {
    text.append(line).append('\n');
  }

  private static String wrap(String line, String indent) {
    return WordUtils.wrap(line, WIDTH - indent.length(), "\n" + indent, false);
  }
}
