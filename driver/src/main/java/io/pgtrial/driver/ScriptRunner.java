package io.pgtrial.driver;

import io.pgtrial.driver.evaluation.EvaluationError;
import io.pgtrial.driver.evaluation.Evaluator;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.driver.evaluation.Variable;
import io.pgtrial.driver.jdbc.Parameterized;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.Expression;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One script, compiled for one client. Each call of {@link #run} is one try at a transaction. */
final class ScriptRunner {
  private interface Action {
    void run(Phase phase) throws SQLException, InterruptedException;
  }

  private record Step(int line, Action action) {}

  private final int scriptIndex;
  private final String name;
  private final Scope scope;
  private final Wire wire;
  private final Protocol protocol;
  private final Pipeline pipeline;
  private final Step[] steps;

  private final List<SqlStep> statements = new ArrayList<>();
  private int line;

  ScriptRunner(int scriptIndex, ParsedScript script, Scope scope, Wire wire, Protocol protocol)
      throws SQLException {
    this.scriptIndex = scriptIndex;
    this.name = script.name();
    this.scope = scope;
    this.wire = wire;
    this.protocol = protocol;
    this.pipeline = new Pipeline(wire);
    this.steps = compile(script.commands());
  }

  void run(Phase phase) throws SQLException, InterruptedException {
    pipeline.reset(false);
    run(steps, phase);
    if (pipeline.isOpen()) {
      throw new EvaluationError("the script ended without \\endpipeline");
    }
    if (wire.inTransaction()) {
      throw new EvaluationError("the script ended inside a transaction; add COMMIT or ROLLBACK");
    }
  }

  /** The script's SQL commands, in the order of the text. */
  List<SqlStep> statements() {
    return statements;
  }

  /** Names the command that ran last, for an error message. */
  String place() {
    return name + ", line " + line;
  }

  private void run(Step[] block, Phase phase) throws SQLException, InterruptedException {
    for (Step step : block) {
      line = step.line();
      step.action().run(phase);
    }
  }

  private Step[] compile(List<Command> commands) throws SQLException {
    List<Step> block = new ArrayList<>();
    for (Command command : commands) {
      Action action =
          switch (command) {
            case Command.Sql sql -> sql(sql);
            case Command.Assign(_, String variable, Expression value) ->
                assign(scope.variable(variable), scope.compile(value));
            case Command.Sleep(_, Expression amount, TimeUnit unit) ->
                sleep(scope.compile(amount), unit);
            case Command.Conditional(_, var condition, var then, var otherwise) ->
                branch(scope.compile(condition), compile(then), compile(otherwise));
            case Command.Pipeline(_, Command.PipelineStep step) ->
                phase -> pipelineStep(step, phase);
          };
      block.add(new Step(command.line(), action));
    }
    return block.toArray(Step[]::new);
  }

  private static Action assign(Variable variable, Evaluator value) {
    return _ -> variable.set(value.evaluate());
  }

  private static Action sleep(Evaluator amount, TimeUnit unit) {
    return phase ->
        phase.sleepUntil(phase.now() + unit.toNanos((int) amount.evaluate().asDouble()));
  }

  private Action branch(Evaluator condition, Step[] then, Step[] otherwise) {
    return phase -> run(condition.evaluate().isTrue() ? then : otherwise, phase);
  }

  private Action sql(Command.Sql sql) throws SQLException {
    SqlStep step =
        new SqlStep(statements.size(), sql, sql.variables().stream().map(scope::variable).toList());
    statements.add(step);
    Parameterized parameterized =
        protocol == Protocol.SIMPLE ? null : wire.parameterize(List.of(sql));
    Action send = _ -> send(step, parameterized);
    return phase -> {
      step.noteExecution();
      if (!pipeline.isOpen()) {
        timed(step.index(), send, phase);
      } else if (sql.capture() == null) {
        pipeline.add(step);
      } else {
        throw new EvaluationError("\\gset and \\aset cannot be used in a pipeline");
      }
    };
  }

  private void send(SqlStep step, @Nullable Parameterized parameterized) throws SQLException {
    Command.Capture capture = step.sql().capture();
    List<Rows> results = capture == null ? null : new ArrayList<>();
    if (parameterized == null) {
      wire.execute(step.substitute(), results);
    } else {
      step.bind(parameterized);
      wire.execute(parameterized, results);
    }
    if (capture != null && results != null) {
      SqlStep.capture(capture, results, scope);
    }
  }

  private void pipelineStep(Command.PipelineStep step, Phase phase)
      throws SQLException, InterruptedException {
    if (pipeline.isOpen() == (step == Command.PipelineStep.START)) {
      throw new EvaluationError(
          pipeline.isOpen() ? "a pipeline is already open" : "there is no \\startpipeline");
    }
    if (step == Command.PipelineStep.SYNC) {
      // pgjdbc waits for the reply to each Sync; pgbench goes on sending.
      phase.tally.tookExtraRoundTrip();
    }
    if (!pipeline.isEmpty()) {
      timed(pipeline.lastIndex(), _ -> pipeline.send(), phase);
    }
    pipeline.reset(step != Command.PipelineStep.END);
  }

  private void timed(int statement, Action action, Phase phase)
      throws SQLException, InterruptedException {
    ScriptTally.StatementTally tally = phase.tally.script(scriptIndex).statement(statement);
    long begin = System.nanoTime();
    try {
      action.run(phase);
    } catch (SQLException e) {
      tally.failed();
      throw e;
    }
    tally.succeeded(System.nanoTime() - begin);
  }
}
