package io.pgtrial.cli;

import io.pgtrial.api.Json;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The choice between JSON for programs and text for people. */
final class JsonOption {
  @Option(names = "--json", description = "Print JSON.")
  private boolean wanted;

  /** Prints the value as JSON, or else as the function describes it. */
  <T> void print(T value, Function<T, String> describe) {
    System.out.print(wanted ? Json.pretty(value) + "\n" : describe.apply(value));
  }
}
