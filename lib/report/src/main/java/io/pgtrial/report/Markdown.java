package io.pgtrial.report;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.internal.Texts;
import io.pgtrial.report.Block.Beside;
import io.pgtrial.report.Block.Bullets;
import io.pgtrial.report.Block.Chart;
import io.pgtrial.report.Block.Code;
import io.pgtrial.report.Block.Part;
import io.pgtrial.report.Block.Row;
import io.pgtrial.report.Block.Sentence;
import io.pgtrial.report.Block.Table;
import io.pgtrial.report.Block.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Renders an outline as GitHub's and GitLab's Markdown, in which users' text stays text. */
public final class Markdown {
  /**
   * Matches markup characters. An underscore inside a word is left alone: it gives no emphasis, and
   * most metrics' names have one.
   */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]|~$#!]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  private final String service;

  private Markdown(String service) {
    this.service = service;
  }

  /** Rows link to their runs' pages under the service's URL. */
  public static String of(Outline outline, String service) {
    return "## pgtrial: "
        + text(outline.title())
        + "\n\n"
        + new Markdown(service).all(outline.blocks()).stripTrailing()
        + "\n";
  }

  private String all(List<? extends Block> blocks) {
    return blocks.stream().map(this::one).collect(joining());
  }

  private String one(Block block) {
    return switch (block) {
      case Sentence sentence -> text(sentence.text()) + "\n\n";
      case Bullets bullets ->
          bullets.items().stream().map(item -> "- " + text(item) + "\n").collect(joining()) + "\n";
      case Code code ->
          (code.caption().isEmpty() ? "" : text(code.caption()) + ":\n\n")
              + code(code.text())
              + "\n";
      case Part part when part.tone() == Tone.FOLDED ->
          "<details><summary>%s</summary>\n\n%s</details>\n\n"
              .formatted(text(part.heading()), all(part.blocks()));
      case Part part -> "### " + text(part.heading()) + "\n\n" + all(part.blocks());
      case Beside beside -> all(beside.blocks());
      case Table table -> table(table);
      case Chart _ -> "";
    };
  }

  /** Escapes a text so that it stays on one line and makes no markup, HTML, mention or link. */
  public static String text(String text) {
    return MARKUP
        .matcher(Texts.visible(text).replaceAll("\\p{Cc}+", " "))
        .replaceAll("\\\\$0")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        // A zero-width space keeps GitHub and GitLab from making a mention or a link of what
        // follows.
        .replaceAll("@|:(?=//)|(?i)\\bwww(?=\\.)", "$0&#8203;");
  }

  private String table(Table table) {
    return line(new Row(table.headings(), false, null, List.of()))
        + "| --- ".repeat(table.headings().size())
        + "|\n"
        + table.rows().stream().map(this::line).collect(joining())
        + "\n"
        + table.rows().stream()
            .filter(row -> !row.detail().isEmpty())
            .map(row -> "**" + text(row.cells().getFirst()) + "**\n\n" + all(row.detail()))
            .collect(joining());
  }

  private String line(Row row) {
    List<String> cells = new ArrayList<>(row.cells().stream().map(Markdown::text).toList());
    if (row.run() != null) {
      cells.add("[%s](%s/runs/%s)".formatted(cells.removeLast(), service, row.run()));
    }
    return "| " + String.join(" | ", cells) + " |\n";
  }

  /** Writes a code block, fenced by more backticks than the text has in a row. */
  private static String code(String text) {
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + "\n" + Texts.visible(text).stripTrailing() + "\n" + fence + "\n";
  }
}
