package io.pgtrial.report;

import java.util.List;

/**
 * What a report says, in order. Every format renders the same outline, so the formats cannot
 * disagree.
 */
public record Outline(String title, List<Block> blocks) {
  /** Where a report is read, which decides how much of it there is room for. */
  public enum Medium {
    TERMINAL(20),
    /** A comment on a pull request. */
    COMMENT(40),
    PAGE(Integer.MAX_VALUE);

    final int mostStatements;

    Medium(int mostStatements) {
      this.mostStatements = mostStatements;
    }
  }

  public Outline {
    blocks = Block.shown(blocks);
  }
}
