package io.pgtrial.benchmarks;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A benchmark's command, with the options that they all have. */
abstract class Benchmark implements Callable<Integer> {
  @Option(names = "--pairs", description = "Default: ${DEFAULT-VALUE}.")
  int pairs;

  @Option(names = "--help", usageHelp = true)
  boolean help;

  /** The path of the checkout's pgtrial command, which the scripts in bin/ pass in. */
  @Option(names = "--pgtrial", hidden = true)
  String pgtrial = "pgtrial";

  Benchmark(int pairs) {
    this.pairs = pairs;
  }

  /** Measures and prints. An exception makes the command fail. */
  abstract void measure(Workbench bench) throws Exception;

  @Override
  public Integer call() throws Exception {
    try (Workbench bench = new Workbench()) {
      measure(bench);
    }
    return 0;
  }

  /** The launcher makes the benchmark with its constructor, and then calls this. */
  void main(String[] args) {
    System.exit(new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
