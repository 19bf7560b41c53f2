package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the replay of a log showed on one variant, apart from its statements.
 *
 * @param leftOut the application's calls that could not be replayed
 * @param tables those that differ from the baseline's at the end
 */
public record Replayed(List<LeftOut> leftOut, Fidelity fidelity, List<Table> tables) {

  /**
   * How closely the baseline's replay followed the log.
   *
   * @param diverged the executions that worked or failed otherwise than in production, which are
   *     not compared
   * @param firstDiverged the log's file and line of the first of those
   * @param changedNoRow the writes that changed no row, as some did in production too
   * @param cause why so many executions went astray, if the errors point to one
   * @param snapshot the log's file and line at which pg_dump took its snapshot, where the replay
   *     started; absent if it started with the log
   * @param callsBeforeSnapshot the calls that the dump already held the effects of
   * @param doubts why the log may not be all of the traffic, a sentence each
   */
  public record Fidelity(
      long executions,
      long diverged,
      @Nullable String firstDiverged,
      long changedNoRow,
      @Nullable String cause,
      @Nullable String snapshot,
      long callsBeforeSnapshot,
      List<String> doubts) {}

  /**
   * A table whose steady columns differ from the baseline's after the replay.
   *
   * @param name with its schema
   * @param difference how it differs, by its columns and counts
   * @param statements those that were seen to write otherwise to it
   */
  public record Table(String name, String difference, List<String> statements) {}
}
