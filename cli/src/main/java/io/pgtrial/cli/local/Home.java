package io.pgtrial.cli.local;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import io.pgtrial.launch.Secrets;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The folder that holds all state. */
public record Home(Path folder) {

  /**
   * {@code PGTRIAL_HOME}, or else a folder that PostgreSQL's account can reach; created if missing.
   */
  public static Home locate() throws IOException {
    Path folder =
        variable("PGTRIAL_HOME").map(Path::of).orElseGet(Home::usualFolder).toAbsolutePath();
    if (!Files.isDirectory(folder)) {
      try {
        Files.createDirectories(requireNonNull(folder.getParent()));
        Secrets.privateFolder(folder);
      } catch (FileSystemException e) {
        throw new LaunchFailure(
            "cannot create the folder %s (%s). Set PGTRIAL_HOME to one that you can write."
                .formatted(folder, e));
      }
    }
    return new Home(folder.toRealPath());
  }

  /** An environment variable, unless it is unset or empty. */
  public static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }

  public Path adminToken() {
    return folder.resolve("admin-token");
  }

  /** The lock file that the command which owns the local service holds. */
  Path lock() {
    return folder.resolve("service.lock");
  }

  /** The file with the local service's {@link Address}. It is stale unless the lock is held. */
  Path address() {
    return folder.resolve("service.json");
  }

  /** The file with the id of a run that must not outlive the command that submitted it. */
  Path ownedRun() {
    return folder.resolve("owned-run");
  }

  Path log(String program) throws IOException {
    return Secrets.privateFolder(folder.resolve("logs")).resolve(program + ".log");
  }

  private static Path usualFolder() {
    if (new UnixSystem().getUid() == 0) {
      return Path.of("/var/lib/pgtrial");
    }
    String userHome = variable("HOME").orElse(System.getProperty("user.home"));
    return Path.of(variable("XDG_DATA_HOME").orElse(userHome + "/.local/share"), "pgtrial");
  }
}
