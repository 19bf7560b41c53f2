package io.pgtrial.plan;

import io.pgtrial.api.run.LeftOut;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a job executes, as the analysis and the check of answers see it. */
public sealed interface Statements permits Scripts, Queries {
  /**
   * A query or a script, with its position among the workload's.
   *
   * @param lists how many lists of values it has
   * @param locations where each of those was logged, or none
   */
  record Statement(
      int position,
      String name,
      String text,
      double weight,
      boolean hasAnswer,
      int lists,
      List<String> locations) {}

  List<Statement> all();

  /** Names the statements that get verdicts of their own. */
  List<String> names();

  /** Lists the statements whose answers are compared between variants. */
  List<Query> answering();

  /** Lists the application's calls that none of the statements stands for. */
  default List<LeftOut> leftOut() {
    return List.of();
  }

  /** Returns the time after which one execution is cancelled, if there is any. */
  default Optional<Duration> timeout() {
    return Optional.empty();
  }
}
