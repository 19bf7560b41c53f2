package io.pgtrial.driver;

import io.pgtrial.plan.Script;
import io.pgtrial.sql.Command;
import java.util.List;
import java.util.stream.Stream;

/**
 * A script that all clients share.
 *
 * @param statements its SQL commands in the order of the text, those in branches too
 */
record ParsedScript(String name, int weight, List<Command> commands, List<Command.Sql> statements) {
  /** A stand-in that names the tally of work which has no script. */
  static ParsedScript named(String name) {
    return new ParsedScript(name, 1, List.of(), List.of());
  }

  static ParsedScript of(Script script) {
    List<Command> commands = script.commands();
    return new ParsedScript(
        script.name(), script.weight(), commands, statementsIn(commands).toList());
  }

  private static Stream<Command.Sql> statementsIn(List<Command> commands) {
    return commands.stream()
        .flatMap(
            command ->
                switch (command) {
                  case Command.Sql sql -> Stream.of(sql);
                  case Command.Conditional branch ->
                      Stream.concat(statementsIn(branch.then()), statementsIn(branch.otherwise()));
                  case Command.Assign _, Command.Sleep _, Command.Pipeline _ -> Stream.empty();
                });
  }
}
