package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a statement answered on a variant, compared with the baseline. The agent finds that out once,
 * before the rounds. On the baseline itself, it says whether there is an answer to compare with.
 *
 * @param checked one for each list of values; in a replay, each result that some execution had, the
 *     worst first
 * @param difference says how the first list of values that differs does so, and holds no value
 * @param differingRows some rows that only one side returned, marked - for the baseline and + for
 *     the variant; empty unless the agent may send rows
 * @param logged present in a replay
 */
public record AnswerFinding(
    List<Checked> checked,
    @Nullable String difference,
    List<String> differingRows,
    @Nullable Logged logged) {

  /**
   * What only the agent knows of a statement that it found in a log.
   *
   * @param executions how often it worked in production
   * @param calls how many calls each entry of {@code checked} stands for
   * @param location the log's file and line of the first execution that is broken or differs
   */
  public record Logged(String text, long executions, List<Long> calls, @Nullable String location) {}

  public AnswerFinding(
      List<Checked> checked, @Nullable String difference, List<String> differingRows) {
    this(checked, difference, differingRows, null);
  }
}
