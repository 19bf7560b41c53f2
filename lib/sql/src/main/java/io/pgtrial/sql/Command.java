package io.pgtrial.sql;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of a script. */
public sealed interface Command {
  /** Returns the line on which the command starts, counted from 1. */
  int line();

  /** Lists commands in the order of their text, with those inside conditionals. */
  static Stream<Command> flatten(List<Command> commands) {
    return commands.stream().flatMap(Command::withBranches);
  }

  private Stream<Command> withBranches() {
    return this instanceof Conditional(_, _, var then, var otherwise)
        ? Stream.concat(Stream.of(this), Stream.concat(flatten(then), flatten(otherwise)))
        : Stream.of(this);
  }

  /** Names the variables that the command's own expression reads. */
  default Stream<String> operands() {
    return switch (this) {
      case Assign assign -> assign.value().variables();
      case Sleep sleep -> sleep.amount().variables();
      case Conditional conditional -> conditional.condition().variables();
      case Sql _, Pipeline _ -> Stream.empty();
    };
  }

  /**
   * One message to the server.
   *
   * @param texts the SQL around the variables: one more than there are variables
   * @param variables the name in each {@code :name}, in order
   */
  record Sql(int line, List<String> texts, List<String> variables, @Nullable Capture capture)
      implements Command {

    /** SQL that is sent as it is, whatever colons it holds. */
    static Sql literal(int line, String text) {
      return new Sql(line, List.of(text), List.of(), null);
    }

    /** The SQL with each variable replaced by what the function makes of its index. */
    public String render(IntFunction<String> variable) {
      StringBuilder sql = new StringBuilder(texts.getFirst());
      for (int index = 0; index < variables.size(); index++) {
        sql.append(variable.apply(index)).append(texts.get(index + 1));
      }
      return sql.toString();
    }

    /** The SQL as written. */
    public String text() {
      return render(index -> ":" + variables.get(index));
    }
  }

  /**
   * Stores a result's columns in variables.
   *
   * @param all {@code \aset}: the last row of every result, if any; not {@code \gset}'s exactly one
   *     row of the last result
   */
  record Capture(String prefix, boolean all) {}

  record Assign(int line, String variable, Expression value) implements Command {}

  record Sleep(int line, Expression amount, TimeUnit unit) implements Command {}

  /** An {@code \elif} is a conditional of its own, alone in {@code otherwise}. */
  record Conditional(int line, Expression condition, List<Command> then, List<Command> otherwise)
      implements Command {}

  record Pipeline(int line, PipelineStep step) implements Command {}

  enum PipelineStep {
    START,
    SYNC,
    END
  }
}
