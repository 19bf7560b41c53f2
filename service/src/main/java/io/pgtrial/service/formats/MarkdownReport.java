package io.pgtrial.service.formats;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.run.Recommendation;
import io.pgtrial.api.run.Report;
import io.pgtrial.report.Answer;
import io.pgtrial.report.CapacityWording;
import io.pgtrial.report.Explanations;
import io.pgtrial.report.Markdown;
import io.pgtrial.report.NothingCompared;
import io.pgtrial.report.Recommendations;
import io.pgtrial.report.Section;
import io.pgtrial.report.StatementWording;
import io.pgtrial.report.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A report for a pull request: the outcome and the gates first, the reasons folded away. */
public final class MarkdownReport {
  private static final int MOST_STATEMENTS = 40;

  private MarkdownReport() {}

  public static String of(Report report) {
    Optional<String> nothingCompared = NothingCompared.in(report);
    List<String> blocks = new ArrayList<>();
    blocks.add(
        "## pgtrial: %s: %s%s\n"
            .formatted(
                Markdown.text(report.run().name()),
                requireNonNullElse(report.run().outcome(), report.run().status()),
                nothingCompared.map(why -> "; " + Markdown.text(why)).orElse("")));
    StatementWording statements = new StatementWording(report);
    if (!statements.summary().isEmpty()) {
      blocks.add(Markdown.list(statements.summary()));
    }
    if (nothingCompared.isEmpty()
        && (statements.summary().isEmpty() || statements.rows().isEmpty())) {
      blocks.add(Markdown.text(Answer.of(report)) + "\n");
    }
    blocks.add("Run %s: %s.\n".formatted(report.run().id(), Wording.headline(report)));
    if (report.run().reason() != null) {
      blocks.add(Markdown.code(report.run().reason()));
    }
    Recommendations.byHeading(report)
        .forEach((heading, each) -> addRecommendation(blocks, heading, each));
    if (!report.findings().gates().isEmpty()) {
      blocks.add(Markdown.table(Wording.gateTable(report.findings().gates())));
    }
    addStatements(blocks, statements);
    if (!report.findings().capacities().isEmpty()) {
      blocks.add(Markdown.table(CapacityWording.measured(report.findings().capacities())));
    }
    if (!report.findings().scalability().isEmpty()) {
      blocks.add(Markdown.table(CapacityWording.scalability(report.findings().scalability())));
    }
    List<String> notes = NothingCompared.otherNotes(report);
    if (!notes.isEmpty()) {
      blocks.add("### Notes\n");
      blocks.add(Markdown.list(notes));
    }
    for (Section section : Section.of(report)) {
      blocks.add("### " + Markdown.text(section.caption()) + "\n");
      blocks.add(Markdown.table(section.table()));
    }
    if (!report.findings().comparisons().isEmpty()) {
      blocks.add(Wording.legend(report.margin()) + "\n");
    }
    addWhy(blocks, new Explanations(report.findings().comparisons()));
    return String.join("\n", blocks);
  }

  private static void addStatements(List<String> blocks, StatementWording statements) {
    if (statements.rows().isEmpty()) {
      return;
    }
    blocks.add("### Statements, worst first\n");
    blocks.add(Markdown.table(statements.table(MOST_STATEMENTS)));
    statements.rest(MOST_STATEMENTS).ifPresent(rest -> blocks.add(rest + "\n"));
    statements.rows().stream()
        .filter(row -> !StatementWording.findings(row).isEmpty())
        .limit(MOST_STATEMENTS)
        .forEach(
            row -> {
              blocks.add("**" + Markdown.text(statements.name(row)) + "**\n");
              blocks.add(
                  Markdown.code(
                      row.text().strip()
                          + "\n\n"
                          + String.join("\n", StatementWording.findings(row))));
            });
  }

  private static void addWhy(List<String> blocks, Explanations explanations) {
    List<String> sentences = new ArrayList<>(explanations.shared());
    sentences.addAll(explanations.movements());
    if (!sentences.isEmpty()) {
      blocks.add("<details><summary>Why</summary>\n");
      blocks.add(Markdown.list(sentences));
      explanations
          .changedPlans()
          .forEach(
              (subject, plans) -> {
                blocks.add(Markdown.text("The query plans for " + subject + ":") + "\n");
                blocks.add(Markdown.code(plans));
              });
      blocks.add("</details>\n");
    }
  }

  private static void addRecommendation(
      List<String> blocks, String heading, Recommendation recommendation) {
    blocks.add(
        "**" + Markdown.text(heading) + ":** " + Markdown.text(recommendation.advice()) + "\n");
    if (!recommendation.postgresqlConf().isEmpty()) {
      blocks.add(Markdown.code(String.join("\n", recommendation.postgresqlConf())));
    }
  }
}
