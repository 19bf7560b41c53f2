package io.pgtrial.agent.existing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.document.Durations;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.ConfigFile;
import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.Processes;
import io.pgtrial.postgres.StartFailure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stops, reconfigures and starts an existing server, with the commands of its config. */
final class ServerControl {
  /**
   * A setting that the agent adds with a plan's, so that a running server can be asked if it has
   * them.
   */
  private static final String MARK = "pgtrial.reconfigured";

  private final Journal.Entry entry;
  private final TargetConfig.Control control;
  private final Journal journal;
  private final Endpoint admin;
  private final Path includeFile;

  ServerControl(Journal.Entry entry, Journal journal) {
    this.entry = entry;
    this.control = requireNonNull(entry.target().control());
    this.journal = journal;
    this.admin = entry.target().admin();
    this.includeFile = Path.of(control.includeFile());
  }

  /** Reads the include file, in the form in which the journal keeps it. */
  static @Nullable String snapshot(TargetConfig.Control control) throws IOException {
    Path file = Path.of(control.includeFile());
    if (!Files.isWritable(Files.exists(file) ? file : requireNonNull(file.getParent()))) {
      throw new IOException("the agent may not write " + file);
    }
    if (!Files.exists(file)) {
      return null;
    }
    byte[] bytes = Files.readAllBytes(file);
    if (new String(bytes, ISO_8859_1).contains(MARK)) {
      throw new IOException(file + " has another agent's settings in it");
    }
    return Base64.getEncoder().encodeToString(bytes);
  }

  Path includeFile() {
    return includeFile;
  }

  void stop() throws IOException {
    if (isUp()) {
      run("stop", control.stop());
      await(false, "still takes connections after its stop command");
    }
  }

  /**
   * Appends the settings to the owner's own lines, and starts the server, which must be stopped.
   */
  void start(Map<String, String> settings) throws IOException, SQLException {
    StringBuilder added =
        new StringBuilder("\n# pgtrial takes these out again when its run ends.\n");
    added.append(ConfigFile.line(MARK, "on")).append('\n');
    settings.forEach((name, value) -> added.append(ConfigFile.line(name, value)).append('\n'));
    write(original().orElse(new byte[0]), added.toString().getBytes(UTF_8));
    start();
    if (!isReconfigured()) {
      throw new RunFailure(
          "target %s: its configuration does not include %s"
              .formatted(entry.target().name(), includeFile));
    }
  }

  /** Leaves the include file as it was, byte for byte, and the server running on it. */
  void rollBack() throws IOException, SQLException {
    // A command that a dead agent started may still be at work.
    run("last", "true");
    restoreFile();
    ServerState.awaitRecovery(admin, control.timeout());
    if (!isUp()) {
      try {
        run("stop", control.stop());
      } catch (PostgresException _) {
        // The server may have been down already, or half way there. Starting it shows which.
      }
      start();
    } else if (isReconfigured()) {
      stop();
      start();
    }
  }

  boolean isUp() {
    return ServerState.of(admin) == ServerState.UP;
  }

  private void start() throws IOException {
    run("start", control.start());
    await(true, "takes no connection after its start command");
  }

  private boolean isReconfigured() throws SQLException {
    return admin.value("SELECT current_setting(?, true)", MARK).isPresent();
  }

  private Optional<byte[]> original() {
    return Optional.ofNullable(entry.includeFile()).map(Base64.getDecoder()::decode);
  }

  private void restoreFile() throws IOException {
    Optional<byte[]> original = original();
    if (Files.exists(includeFile)) {
      byte[] found = Files.readAllBytes(includeFile);
      if (original.isPresent() && Arrays.equals(found, original.get())) {
        return;
      }
      // The file's owner may have edited it meanwhile, so what is found there is saved.
      Files.write(journal.file(entry.target(), "replaced"), found);
    }
    if (original.isPresent()) {
      write(original.get(), new byte[0]);
    } else {
      Files.deleteIfExists(includeFile);
    }
  }

  /**
   * Writes the include file in place, which keeps its owner and mode. If the write is cut short,
   * the journal still has the whole file.
   */
  private void write(byte[] start, byte[] rest) throws IOException {
    boolean isNew = !Files.exists(includeFile);
    try (OutputStream out =
        Files.newOutputStream(
            includeFile, CREATE, WRITE, StandardOpenOption.TRUNCATE_EXISTING, SYNC)) {
      out.write(start);
      out.write(rest);
    }
    if (isNew) {
      Files.setPosixFilePermissions(includeFile, PosixFilePermissions.fromString("rw-r--r--"));
    }
  }

  /**
   * Runs a command in a session of its own and with a file for its output, since the server that it
   * starts must outlive the agent. A lock serialises commands, even those of agents that have died.
   */
  private void run(String name, String command) throws IOException {
    Path log = journal.file(entry.target(), "log");
    long logged = log.toFile().length();
    String lock = journal.file(entry.target(), "commands").toString();
    Process process =
        Processes.shell(List.of("setsid", "--wait", "flock", "--close", lock), command)
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    String failure = "target %s: its %s command ".formatted(entry.target().name(), name);
    try {
      if (!process.waitFor(control.timeout())) {
        process.destroy();
        throw new PostgresException(
            failure + "did not end within " + Durations.format(control.timeout()));
      }
    } catch (InterruptedException e) {
      throw Processes.interrupted(e);
    }
    if (process.exitValue() != 0) {
      try (InputStream printed = Files.newInputStream(log)) {
        printed.skipNBytes(logged);
        String words = StartFailure.fromLog(new String(printed.readNBytes(1 << 16), UTF_8)).words();
        throw new PostgresException(
            failure + "exited with code " + process.exitValue() + ": " + words);
      }
    }
  }

  private void await(boolean up, String otherwise) {
    if (!ServerState.await(admin, state -> (state == ServerState.UP) == up, control.timeout())) {
      throw new PostgresException(
          "target %s %s; see the server's log".formatted(entry.target().name(), otherwise));
    }
  }
}
