package io.pgtrial.report;

import static java.util.stream.Collectors.joining;

import io.pgtrial.report.Block.Beside;
import io.pgtrial.report.Block.Bullets;
import io.pgtrial.report.Block.Chart;
import io.pgtrial.report.Block.Code;
import io.pgtrial.report.Block.Part;
import io.pgtrial.report.Block.Sentence;
import io.pgtrial.report.Block.Table;
import java.io.Console;
import java.util.List;
import java.util.Optional;
import org.apache.commons.text.WordUtils;

/** Renders an outline for a terminal or a log. */
public final class PlainText {
  private static final int TERMINAL_WIDTH = 116;

  private final int width;

  private PlainText(int width) {
    this.width = width;
  }

  /** Lines are wrapped only for a person at a terminal, so that a log can be searched. */
  public static String of(Outline outline) {
    PlainText text =
        new PlainText(
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()
                ? TERMINAL_WIDTH
                : Integer.MAX_VALUE / 2);
    return Terminal.printable(outline.title() + "\n" + text.all(outline.blocks()));
  }

  private String all(List<? extends Block> blocks) {
    return blocks.stream().map(this::one).collect(joining());
  }

  private String one(Block block) {
    return switch (block) {
      case Sentence sentence -> wrap(sentence.text());
      case Bullets bullets ->
          bullets.items().stream().map(item -> wrap("- " + item)).collect(joining());
      case Code code ->
          (code.caption().isEmpty() ? "" : code.caption() + ":\n") + code.text().indent(4);
      case Part part ->
          "\n"
              + part.heading()
              + (part.heading().contains(":") ? "\n" : ":\n")
              + all(part.blocks());
      case Beside beside -> all(beside.blocks());
      case Table table -> table(table);
      case Chart _ -> "";
    };
  }

  private String table(Table table) {
    TextTable text =
        new TextTable(table.headings().toArray(String[]::new))
            .alignRight(table.numeric().toArray(Integer[]::new));
    table.rows().forEach(row -> text.add(row.cells().toArray(String[]::new)));
    return text.toString().indent(2)
        + table.rows().stream()
            .filter(row -> !row.detail().isEmpty())
            .map(row -> "\n" + row.cells().getFirst() + ":\n" + all(row.detail()))
            .collect(joining());
  }

  private String wrap(String line) {
    return (line.length() <= width ? line : WordUtils.wrap(line, width - 2, "\n  ", false)) + "\n";
  }
}
