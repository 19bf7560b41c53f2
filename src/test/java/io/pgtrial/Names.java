package io.pgtrial;

import io.pgtrial.cli.Pgtrial;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The commands and flags that users' scripts may call, one on a line. */
final class Names {
  private Names() {}

  static List<String> ofCommands() {
    return flags(Pgtrial.commandLine()).sorted().toList();
  }

  private static Stream<String> flags(CommandLine command) {
    String name = command.getCommandSpec().qualifiedName();
    return Stream.concat(
        command.getCommandSpec().optionsMap().keySet().stream()
            .filter(flag -> !flag.equals("-h"))
            .map(flag -> name + " " + flag),
        command.getSubcommands().values().stream().flatMap(Names::flags));
  }
}
