package io.pgtrial.sql;

import io.pgtrial.document.Spelling;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds, before a run, what pgbench would only find during one: pipelines that do not pair up and
 * variables that nothing sets.
 */
public final class ScriptChecker {
  /** The variables that every client starts with. */
  public static final Set<String> AUTOMATIC =
      Set.of("client_id", "default_seed", "random_seed", "scale");

  private static final int MAX_PARAMETERS = 255;

  private final Protocol protocol;
  private final Set<String> variables = new TreeSet<>(AUTOMATIC);

  /** What {@code \gset} and {@code \aset} set is known only from the server's reply. */
  private final Set<String> capturePrefixes = new HashSet<>();

  /** A checker for scripts that run on the same clients, and so share their variables. */
  public ScriptChecker(Protocol protocol, Set<String> given, Collection<List<Command>> scripts) {
    this.protocol = protocol;
    variables.addAll(given);
    scripts.stream().flatMap(Command::flatten).forEach(this::collectVariables);
  }

  /** Throws {@link ScriptError} at the first fault. */
  public void check(List<Command> script) {
    if (!check(script, Set.of(false)).contains(false)) {
      throw new ScriptError(script.getLast().line(), "the script ends without \\endpipeline");
    }
  }

  private void collectVariables(Command command) {
    if (command instanceof Command.Assign assign) {
      variables.add(assign.variable());
    } else if (command instanceof Command.Sql(_, _, _, Command.Capture(String prefix, _))) {
      capturePrefixes.add(prefix);
    }
  }

  /**
   * Follows every branch. The sets hold the possible answers to "is a pipeline open?" before and
   * after the commands.
   */
  private Set<Boolean> check(List<Command> commands, Set<Boolean> openBefore) {
    Set<Boolean> open = openBefore;
    for (Command command : commands) {
      command.operands().forEach(name -> checkVariable(name, command.line()));
      switch (command) {
        case Command.Sql sql -> checkSql(sql, !open.contains(false));
        case Command.Assign _, Command.Sleep _ -> {}
        case Command.Pipeline pipeline -> open = checkPipeline(pipeline, open);
        case Command.Conditional conditional -> {
          Set<Boolean> after = new HashSet<>(check(conditional.then(), open));
          after.addAll(check(conditional.otherwise(), open));
          open = after;
        }
      }
    }
    return open;
  }

  private Set<Boolean> checkPipeline(Command.Pipeline pipeline, Set<Boolean> open) {
    if (protocol == Protocol.SIMPLE) {
      throw new ScriptError(pipeline.line(), "pipelines need protocol: extended or prepared");
    }
    boolean starts = pipeline.step() == Command.PipelineStep.START;
    if (!open.contains(!starts)) {
      throw new ScriptError(
          pipeline.line(), starts ? "a pipeline is already open" : "there is no \\startpipeline");
    }
    return Set.of(pipeline.step() != Command.PipelineStep.END);
  }

  private void checkSql(Command.Sql sql, boolean inPipeline) {
    if (inPipeline && sql.capture() != null) {
      throw new ScriptError(sql.line(), "\\gset and \\aset cannot be used in a pipeline");
    }
    if (protocol != Protocol.SIMPLE) {
      if (sql.variables().size() > MAX_PARAMETERS) {
        throw new ScriptError(
            sql.line(), "a statement takes at most " + MAX_PARAMETERS + " variables");
      }
      sql.variables().forEach(name -> checkVariable(name, sql.line()));
    }
  }

  private void checkVariable(String name, int line) {
    if (!variables.contains(name) && capturePrefixes.stream().noneMatch(name::startsWith)) {
      throw new ScriptError(
          line, "nothing sets the variable \"" + name + "\". " + Spelling.suggest(name, variables));
    }
  }
}
