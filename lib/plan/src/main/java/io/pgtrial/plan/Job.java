package io.pgtrial.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.pgtrial.api.run.LeftOut;
import io.pgtrial.sql.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The work that the driver executes in a trial. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Job {
  int clients();

  StopCondition stop();

  /** Returns the transactions a second over all clients, or null in a closed loop. */
  @Nullable Double rate();

  /** Whether the job's statements are measured one at a time, each in a slice of its own. */
  default boolean goesByStatement() {
    return this instanceof Queries && !stop().timed();
  }

  /**
   * The names of the parts that get verdicts of their own: its queries, or the scripts of a mix.
   */
  default List<String> statementNames() {
    return switch (this) {
      case Queries job -> job.queries().stream().map(Query::name).toList();
      case Scripted job ->
          job.scripts().size() > 1 ? job.scripts().stream().map(Script::name).toList() : List.of();
      case Load _ -> List.of();
    };
  }

  /**
   * Clients that execute scripts, as pgbench's do.
   *
   * @param maxTries tries for a transaction that meets a serialization failure or a deadlock; 0 for
   *     as many as the latency limit or the duration allow
   */
  record Scripted(
      List<Script> scripts,
      Map<String, String> variables,
      Protocol protocol,
      int clients,
      StopCondition stop,
      @Nullable Double rate,
      int maxTries,
      @Nullable Duration latencyLimit)
      implements Job {}

  /**
   * The user's statements, each in a transaction that is rolled back. Unless the job is timed, they
   * are measured one after the other.
   *
   * @param statementTimeout after this long, an execution is cancelled and counts as its query's
   *     error
   * @param cold whether a query that is measured alone is executed only once, since a second
   *     execution would be warm
   * @param leftOut the application's calls that none of the queries stands for
   * @param focused whether these are only the workload's queries that are still in doubt
   */
  record Queries(
      List<Query> queries,
      int clients,
      StopCondition stop,
      Duration statementTimeout,
      boolean cold,
      List<LeftOut> leftOut,
      boolean focused)
      implements Job {
    /** Returns this job with other queries. */
    public Queries withQueries(List<Query> others) {
      return new Queries(others, clients, stop, statementTimeout, cold, leftOut, focused);
    }

    /** Returns this job with only the queries of these names. */
    public Queries focusedOn(List<String> names) {
      List<Query> some = queries.stream().filter(query -> names.contains(query.name())).toList();
      return new Queries(
          some, clients, stop, statementTimeout, cold, leftOut, some.size() < queries.size());
    }

    @Override
    public @Nullable Double rate() {
      return null;
    }
  }

  /** Creates and fills pgbench's tables through COPY, as {@code pgbench -i} does. */
  record Load(int scale) implements Job {
    @Override
    public int clients() {
      return 1;
    }

    @Override
    public StopCondition stop() {
      return new StopCondition.Once();
    }

    @Override
    public @Nullable Double rate() {
      return null;
    }
  }
}
