package io.pgtrial.cli;

import picocli.CommandLine.Option;

/** The option that gives a local agent {@code send_rows: true}. */
final class ShowValuesOption {
  @Option(
      names = "--show-values",
      description = "Report the rows and values of the statements that differ. Local mode only.")
  boolean shown;
}
