package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Carries a stopped cluster to a later major version with pg_upgrade. */
public final class Upgrade {
  private static final Pattern CHECKSUMS = Pattern.compile("Data page checksum version:\\s*(\\d+)");
  private static final Pattern WAL_SEGMENT = Pattern.compile("Bytes per WAL segment:\\s*(\\d+)");
  private static final int MOST_QUOTED = 1500;
  private static final int FIRST_VERSION_THAT_KEEPS_OIDS = 15;
  private static final int FIRST_VERSION_THAT_CAN_SKIP_THE_SYNC = 15;

  private Upgrade() {}

  /** The programs that an upgrade to this installation needs and that it lacks. */
  public static List<String> missingPrograms(Installation to) {
    return Stream.of(
            "pg_upgrade",
            "pg_controldata",
            "pg_resetwal",
            "pg_dump",
            "pg_dumpall",
            "pg_restore",
            "psql",
            "vacuumdb")
        .filter(name -> !Files.isExecutable(to.program(name)))
        .toList();
  }

  /**
   * Creates the new cluster. The files are linked and not copied, so the old cluster must never be
   * started again. It must admit the superuser over a Unix socket.
   */
  public static void run(Cluster from, Cluster to, String superuser, String password)
      throws IOException {
    String control =
        Processes.run(
            from.account()
                .command(
                    List.of(
                        from.installation().program("pg_controldata").toString(),
                        from.dataDirectory().toString())));
    to.create(
        superuser,
        password,
        number(CHECKSUMS, control) > 0,
        List.of("--no-sync", "--wal-segsize=" + (number(WAL_SEGMENT, control) >> 20)));
    if (to.installation().version().major() >= FIRST_VERSION_THAT_KEEPS_OIDS) {
      // The old cluster's postgres may have been renamed, and then needs the OID that this one has.
      to.runSingleUser(
          List.of("DROP DATABASE postgres", "CREATE DATABASE postgres OID = 4000000000"));
    }
    // A socket's path has at most 107 bytes, and pg_upgrade must be able to write where it runs.
    Path scratch = Files.createTempDirectory(Path.of("/tmp"), "pgtrial-upgrade");
    try {
      to.account().own(scratch);
      List<String> line =
          new ArrayList<>(
              List.of(
                  "/bin/sh",
                  "-c",
                  "cd \"$1\" && shift && exec \"$@\"",
                  "sh",
                  scratch.toString(),
                  to.installation().program("pg_upgrade").toString(),
                  "--link",
                  "--username=" + superuser,
                  "--old-bindir=" + from.installation().prefix().resolve("bin"),
                  "--old-datadir=" + from.dataDirectory(),
                  "--new-datadir=" + to.dataDirectory()));
      if (to.installation().version().major() >= FIRST_VERSION_THAT_CAN_SKIP_THE_SYNC) {
        line.add("--no-sync");
      }
      ProcessBuilder command = to.account().command(line);
      command.environment().put("PGPASSWORD", password);
      Processes.run(command);
    } catch (PostgresException e) {
      throw new PostgresException(
          "pg_upgrade to %s failed: %s%s"
              .formatted(
                  to.installation(),
                  e.getMessage(),
                  findings(to.dataDirectory().resolve("pg_upgrade_output.d"), scratch)),
          e);
    } finally {
      // pg_upgrade starts its servers as daemons, which outlive it if it is killed.
      Server.killProcessesUnder(from.dataDirectory().toRealPath());
      Server.killProcessesUnder(to.dataDirectory().toRealPath());
      Folders.delete(scratch);
    }
  }

  /**
   * Quotes the files in which pg_upgrade lists its objections. Its own output only names them, and
   * they are about to be deleted. Before 15 it has no output folder, and writes them where it runs.
   */
  private static String findings(Path output, Path scratch) throws IOException {
    StringBuilder findings = new StringBuilder();
    try (Stream<Path> files =
        Files.find(
            Files.exists(output) ? output : scratch,
            3,
            (path, _) ->
                path.getFileName().toString().matches(".*\\.txt|pg_upgrade_dump_.*\\.log"))) {
      for (Path file : files.sorted().toList()) {
        new String(Files.readAllBytes(file), UTF_8)
            .lines()
            .filter(line -> file.toString().endsWith(".txt") || line.contains("error:"))
            .forEach(line -> findings.append('\n').append(line));
      }
    }
    return findings.substring(0, Math.min(findings.length(), MOST_QUOTED));
  }

  private static long number(Pattern line, String control) {
    return Long.parseLong(line.matcher(control).results().findFirst().orElseThrow().group(1));
  }
}
