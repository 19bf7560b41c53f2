package io.pgtrial.driver.answers;

import io.pgtrial.api.run.Checked;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Referee} found of one execution on one variant.
 *
 * @param sentence says how it differs, without a value
 * @param error is the variant's, and may hold private values
 * @param rows has some that only one side returned, if rows are kept
 * @param query is the text of one that may only describe the server, and otherwise empty
 */
public record Ruling(
    Checked checked,
    Doubt doubt,
    @Nullable String sentence,
    @Nullable String error,
    List<String> rows,
    String query) {
  /** What a difference may still turn out to be, once the replay has ended. */
  public enum Doubt {
    NONE,
    /** It lies in a column whose values never repeat, so it counts only if it is the rule. */
    MAY_BE_CHANCE,
    /** It reads only the server; see {@link Referee#describesTheServer}. */
    MAY_BE_THE_SERVER
  }

  public static Ruling of(Checked checked) {
    return new Ruling(checked, Doubt.NONE, null, null, List.of(), "");
  }

  static Ruling of(Difference difference, Doubt doubt) {
    return new Ruling(Checked.DIFFERENT, doubt, difference.sentence(), null, difference.rows(), "");
  }

  static Ruling ofError(Checked checked, @Nullable String sentence, @Nullable String error) {
    return new Ruling(checked, Doubt.NONE, sentence, error, List.of(), "");
  }

  static Ruling aboutTheServer(Difference difference, String query) {
    return new Ruling(
        Checked.DIFFERENT,
        Doubt.MAY_BE_THE_SERVER,
        difference.sentence(),
        null,
        difference.rows(),
        query);
  }

  public Ruling worded(String other) {
    return new Ruling(checked, doubt, other, error, rows, query);
  }
}
