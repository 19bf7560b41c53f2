package io.pgtrial.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print completion for bash and zsh. Use it with: source <(pgtrial completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("pgtrial", Pgtrial.commandLine()));
  }
}
