package io.pgtrial.service.reports;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.internal.NothingCompared;
import io.pgtrial.api.report.Answer;
import io.pgtrial.api.report.CapacityWording;
import io.pgtrial.api.report.Markdown;
import io.pgtrial.api.report.Section;
import io.pgtrial.api.report.WhyWording;
import io.pgtrial.api.report.Wording;
import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.web.util.HtmlUtils;

/** A report for a pull request: the outcome and the gates first, the reasons folded away. */
final class MarkdownReport {
  private MarkdownReport() {}

  static String of(Report report) {
    Optional<String> nothingCompared = NothingCompared.in(report);
    List<String> blocks = new ArrayList<>();
    blocks.add(
        "## pgtrial: %s: %s%s\n"
            .formatted(
                Markdown.text(report.name()),
                requireNonNullElse(report.outcome(), report.status()),
                nothingCompared.map(why -> "; " + Markdown.text(why)).orElse("")));
    if (nothingCompared.isEmpty()) {
      blocks.add(Markdown.text(Answer.of(report)) + "\n");
    }
    blocks.add("Run %s: %s.\n".formatted(report.id(), Wording.headline(report)));
    if (report.reason() != null) {
      blocks.add(Markdown.code(report.reason()));
    }
    if (!report.gates().isEmpty()) {
      blocks.add(Markdown.table(Wording.gateTable(report.gates())));
    }
    if (!report.capacities().isEmpty()) {
      blocks.add(Markdown.table(CapacityWording.measured(report.capacities())));
    }
    if (!report.scalability().isEmpty()) {
      blocks.add(Markdown.table(CapacityWording.scalability(report.scalability())));
    }
    List<String> notes = NothingCompared.otherNotes(report);
    if (!notes.isEmpty()) {
      blocks.add("### Notes\n");
      blocks.add(Markdown.list(notes));
    }
    for (Section section : Section.of(report)) {
      blocks.add("### " + Markdown.text(section.caption()) + "\n");
      blocks.add(Markdown.table(section.table()));
      section.comparisons().forEach(row -> addWhy(blocks, row));
      section.among(report.bestVariants()).ifPresent(best -> addBest(blocks, best));
    }
    if (!report.comparisons().isEmpty()) {
      blocks.add(Wording.legend(report.margin()) + "\n");
    }
    return String.join("\n", blocks);
  }

  private static void addWhy(List<String> blocks, Comparison row) {
    List<String> lines = WhyWording.lines(row.why());
    if (!lines.isEmpty()) {
      // Markdown is not read inside this line of HTML.
      blocks.add(
          "<details><summary>Why: "
              + HtmlUtils.htmlEscape(row.variant(), "UTF-8")
              + "</summary>\n");
      blocks.add(Markdown.list(lines));
      WhyWording.plansText(row).map(Markdown::code).ifPresent(blocks::add);
      blocks.add("</details>\n");
    }
  }

  private static void addBest(List<String> blocks, BestVariant best) {
    blocks.add("Best: " + Markdown.text(Wording.best(best)) + "\n");
    blocks.add(Markdown.code(String.join("\n", best.postgresqlConf())));
  }
}
