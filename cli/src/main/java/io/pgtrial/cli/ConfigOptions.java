package io.pgtrial.cli;

import io.pgtrial.document.Field;
import io.pgtrial.launch.ConfigAdditions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that add to a local agent's config. */
final class ConfigOptions {
  @Option(
      names = "--dataset",
      paramLabel = "NAME=PATH",
      description = "A dump or a data directory, for workloads with dataset: NAME.")
  private Map<String, Path> datasets = new LinkedHashMap<>();

  @Option(
      names = "--globals",
      paramLabel = "NAME=PATH",
      description = "The roles of that dump, from pg_dumpall --globals-only --no-role-passwords.")
  private Map<String, Path> globals = new LinkedHashMap<>();

  @Option(
      names = "--installation",
      paramLabel = "NAME=PREFIX",
      description = "A build with PREFIX/bin/postgres, for variants with postgres: NAME.")
  private Map<String, Path> installations = new LinkedHashMap<>();

  @Mixin private ShowValuesOption values = new ShowValuesOption();

  ConfigAdditions additions() {
    for (String name : globals.keySet()) {
      if (!datasets.containsKey(name)) {
        throw Failure.usage("--globals " + name + " needs --dataset " + name + "=PATH");
      }
    }
    return new ConfigAdditions(
        existing("--dataset", datasets, ""),
        existing("--globals", globals, ""),
        existing("--installation", installations, "bin/postgres"),
        Map.of(),
        values.shown);
  }

  static Map<String, String> existing(String option, Map<String, Path> paths, String within) {
    Map<String, String> absolute = new LinkedHashMap<>();
    paths.forEach(
        (name, path) -> {
          if (!Field.isName(name)) {
            throw Failure.usage(option + " needs a name before the =");
          }
          if (!Files.exists(path.resolve(within))) {
            throw Failure.usage(
                "%s %s: there is no %s".formatted(option, name, path.resolve(within)));
          }
          absolute.put(name, path.toAbsolutePath().toString());
        });
    return absolute;
  }
}
