package io.pgtrial.report;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Pieces of GitHub's and GitLab's Markdown in which users' text stays text. */
public final class Markdown {
  /**
   * Matches markup characters. An underscore inside a word is left alone: it gives no emphasis, and
   * most metrics' names have one.
   */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]|~$#!]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  private Markdown() {}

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

  /** The first row holds the headings. */
  public static String table(List<List<String>> rows) {
    return table(rows, _ -> Optional.empty());
  }

  /**
   * As {@link #table(List)}, with a link on the last cell of some rows, counted from 0 below the
   * headings.
   */
  public static String table(List<List<String>> rows, IntFunction<Optional<String>> link) {
    StringBuilder table = new StringBuilder();
    for (int index = 0; index < rows.size(); index++) {
      List<String> cells = new ArrayList<>(rows.get(index).stream().map(Markdown::text).toList());
      if (index > 0) {
        link.apply(index - 1)
            .ifPresent(url -> cells.add("[%s](%s)".formatted(cells.removeLast(), url)));
      }
      table.append("| ").append(String.join(" | ", cells)).append(" |\n");
      if (index == 0) {
        table.append("| --- ".repeat(cells.size())).append("|\n");
      }
    }
    return table.toString();
  }

  public static String list(List<String> items) {
    return items.stream().map(item -> "- " + text(item) + "\n").collect(joining());
  }

  /** Writes a code block, fenced by more backticks than the text has in a row. */
  public static String code(String text) {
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
