package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a statement answered on a variant, compared with the baseline. The agent finds that out once,
 * before the rounds. On the baseline itself, it says whether there is an answer to compare with.
 *
 * @param checked one for each list of values
 * @param difference says how the first list of values that differs does so, and holds no value
 * @param differingRows some rows that only one side returned, marked - for the baseline and + for
 *     the variant; empty unless the agent may send rows
 */
public record AnswerFinding(
    List<Checked> checked, @Nullable String difference, List<String> differingRows) {}
