package io.pgtrial.driver;

import io.pgtrial.driver.evaluation.EvaluationError;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.driver.evaluation.Variable;
import io.pgtrial.driver.jdbc.Parameterized;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.ScriptParser;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One SQL command of a script, bound to one client's variables. */
final class SqlStep {
  private static final Pattern NAME = Pattern.compile(ScriptParser.NAME);

  private final int index;
  private final Command.Sql sql;
  private final List<Variable> variables;
  private @Nullable List<@Nullable String> firstValues;

  /** The index is the command's place among its script's statements. */
  SqlStep(int index, Command.Sql sql, List<Variable> variables) {
    this.index = index;
    this.sql = sql;
    this.variables = variables;
  }

  int index() {
    return index;
  }

  Command.Sql sql() {
    return sql;
  }

  List<Variable> variables() {
    return variables;
  }

  /**
   * Keeps the values of the first execution, which the seed makes the same on every variant of a
   * round.
   */
  void noteExecution() {
    if (firstValues == null) {
      List<@Nullable String> values = new ArrayList<>();
      variables.forEach(variable -> values.add(variable.text()));
      firstValues = values;
    }
  }

  /** Returns each variable's value at the first execution, if the command has been executed. */
  Optional<List<@Nullable String>> firstValues() {
    return Optional.ofNullable(firstValues);
  }

  /** Puts the values into the text, for the simple protocol. An unset variable stays as written. */
  String substitute() {
    return variables.isEmpty()
        ? sql.texts().getFirst()
        : substitute(position -> variables.get(position).text());
  }

  String substitute(IntFunction<@Nullable String> values) {
    return sql.render(
        position -> {
          String text = values.apply(position);
          return text != null ? text : ":" + sql.variables().get(position);
        });
  }

  /**
   * Binds the values as parameters, for the extended and prepared protocols. An unset variable is
   * NULL.
   */
  void bind(Parameterized statement) throws SQLException {
    for (int position = 0; position < variables.size(); position++) {
      Variable variable = variables.get(position);
      if (variable.isPlainInteger()) {
        statement.set(position, variable.integer());
      } else {
        statement.set(position, variable.text());
      }
    }
  }

  /** Sets a variable from each column, as {@code \gset} or {@code \aset} asks. */
  static void capture(Command.Capture capture, List<Rows> results, Scope scope) {
    if (!capture.all()) {
      int rows = results.isEmpty() ? 0 : results.getLast().values().size();
      if (rows != 1) {
        throw new EvaluationError("\\gset needs exactly one row, found " + rows);
      }
    }
    for (Rows result : capture.all() ? results : List.of(results.getLast())) {
      for (int column = 0;
          column < result.columns().size() && !result.values().isEmpty();
          column++) {
        String name = capture.prefix() + result.columns().get(column);
        if (!NAME.matcher(name).matches()) {
          throw new EvaluationError(
              "\"" + name + "\" is not a variable name; name the column with AS");
        }
        scope.variable(name).set(result.values().getLast().get(column));
      }
    }
  }
}
