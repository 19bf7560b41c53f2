package io.pgtrial.plan;

import io.pgtrial.api.run.LeftOut;
import io.pgtrial.api.run.Trial;
import io.pgtrial.document.Field;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a job executes, as the analysis and the check of answers see it. */
public sealed interface Statements permits Scripts, Queries, LoggedStatements {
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

  /** Returns the statements with whatever only the trials can tell of them. */
  default Statements asReportedBy(Iterable<Trial> trials) {
    return this;
  }

  /** Whether their answers are compared between variants. */
  default boolean haveAnswers() {
    return !answering().isEmpty();
  }

  /** Reads a gate's reference to one of the statements, or to all of them. */
  default Optional<String> named(Field field) {
    List<String> names = names();
    if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
      field.reject(
          "statement needs a workload of queries, a replay, or a mix of scripts with a name each");
      return Optional.empty();
    }
    return field
        .name()
        .filter(Gate.EVERY_STATEMENT::equals)
        .or(() -> field.reference("statement", names));
  }

  /** Names the statements that get verdicts of their own. */
  List<String> names();

  /** Lists the statements whose answers are taken one by one, each rolled back. */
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
