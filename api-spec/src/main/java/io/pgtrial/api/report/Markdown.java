package io.pgtrial.api.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Pieces of GitHub's and GitLab's Markdown in which users' text stays text. */
public final class Markdown {
  /** An underscore inside a word is no emphasis, and most names of metrics have one. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]|~$#!]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  private Markdown() {}

  /** On one line, with no markup, HTML, mention or link. */
  public static String text(String text) {
    return MARKUP
        .matcher(text.replaceAll("\\p{Cc}+", " "))
        .replaceAll("\\\\$0")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        // A zero-width space keeps the forge from making a mention or a link of what follows.
        .replaceAll("@|:(?=//)|(?i)\\bwww(?=\\.)", "$0&#8203;");
  }

  /** The first row holds the headings. */
  public static String table(List<List<String>> rows) {
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      boolean headings = table.isEmpty();
      table.append(row.stream().map(Markdown::text).collect(joining(" | ", "| ", " |\n")));
      if (headings) {
        table.append("| --- ".repeat(row.size())).append("|\n");
      }
    }
    return table.toString();
  }

  public static String list(List<String> items) {
    return items.stream().map(item -> "- " + text(item) + "\n").collect(joining());
  }

  /** Fenced by more backticks than the text has in a row. */
  public static String code(String text) {
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + "\n" + text.stripTrailing() + "\n" + fence + "\n";
  }
}
