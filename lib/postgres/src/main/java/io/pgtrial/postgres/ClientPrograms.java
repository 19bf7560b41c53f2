package io.pgtrial.postgres;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A folder with psql and pg_restore, which need no server beside them. */
public record ClientPrograms(Path folder, Version version) {

  /** The result is empty if the folder lacks either program, or pg_restore does not run. */
  static Optional<ClientPrograms> in(Path folder) {
    Path restore = folder.resolve("pg_restore");
    if (!Files.isExecutable(restore) || !Files.isExecutable(folder.resolve("psql"))) {
      return Optional.empty();
    }
    try {
      String banner = Processes.run(new ProcessBuilder(restore.toString(), "--version"));
      return Optional.of(new ClientPrograms(folder, Version.fromBanner(banner)));
    } catch (PostgresException _) {
      return Optional.empty();
    }
  }

  public Path program(String name) {
    return folder.resolve(name);
  }
}
