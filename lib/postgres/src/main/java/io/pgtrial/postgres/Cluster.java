package io.pgtrial.postgres;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A data directory and the binaries that serve it. Its settings and log are the files {@code
 * DIRECTORY.conf} and {@code DIRECTORY.log} beside it, so starting it never changes its config.
 */
public record Cluster(Installation installation, Account account, Path dataDirectory) {
  public static final String SUPERUSER = "postgres";

  /** A server has no Unix socket unless its start gives this setting. */
  public static final String SOCKET_FOLDERS = "unix_socket_directories";

  /**
   * Every start gives these settings, besides the port. A crashed server is not restarted, since a
   * fast shutdown can hang in crash recovery, and whoever started the server must hear of the
   * crash.
   */
  public static final Map<String, String> FIXED_SETTINGS =
      Map.of("listen_addresses", Server.ADDRESS, SOCKET_FOLDERS, "", "restart_after_crash", "off");

  private static final int PORT_ATTEMPTS = 5;

  /** Runs initdb, with UTF-8, the C locale and password authentication. */
  public void create(String superuserPassword, boolean dataChecksums) throws IOException {
    create(SUPERUSER, superuserPassword, dataChecksums, List.of());
  }

  /**
   * As {@link #create(String, boolean)}, with a superuser of another name and further options for
   * initdb.
   */
  public void create(
      String superuser, String superuserPassword, boolean dataChecksums, List<String> options)
      throws IOException {
    Folders.create(requireNonNull(dataDirectory.getParent()));
    account.own(Files.createDirectory(dataDirectory));
    // No file holds the password, since a kill would leave it behind. initdb opens its standard
    // input by name, which it may do only if the pipe is its own account's.
    List<String> command =
        new ArrayList<>(
            List.of(
                "/bin/sh",
                "-c",
                "cat | \"$@\"",
                "sh",
                installation.program("initdb").toString(),
                "--pgdata=" + dataDirectory,
                "--username=" + superuser,
                "--pwfile=/dev/stdin",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C"));
    command.addAll(options);
    if (dataChecksums) {
      command.add("--data-checksums");
    } else if (installation.version().major() >= 18) {
      command.add("--no-data-checksums");
    }
    Processes.run(account.command(command), superuserPassword);
  }

  /**
   * Starts the server on a free loopback port and waits until it accepts connections.
   *
   * @throws StartFailure if it exits instead, as it does for a setting that it rejects
   */
  public Server start(Map<String, String> settings) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return start(settings, freePort());
      } catch (StartFailure e) {
        // Another process can take the port between our choosing it and the server's binding it.
        if (attempt == PORT_ATTEMPTS || !e.words().contains("could not bind")) {
          throw e;
        }
      }
    }
  }

  /** Starts the server on a given port, so that its earlier clients find it again. */
  public Server start(Map<String, String> settings, int port) throws IOException {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.putAll(FIXED_SETTINGS);
    all.put(SOCKET_FOLDERS, settings.getOrDefault(SOCKET_FOLDERS, ""));
    all.put("port", String.valueOf(port));

    Path config = sibling(".conf");
    Files.writeString(config, ConfigFile.render(dataDirectory.resolve("postgresql.conf"), all));
    Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-r--r--"));

    Path log = sibling(".log");
    Files.deleteIfExists(log);
    Files.createFile(
        log, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    List<String> command =
        List.of(
            installation.program("postgres").toString(),
            "-D",
            dataDirectory.toString(),
            "-c",
            "config_file=" + config);
    Process postmaster = Processes.start(account.command(command).redirectOutput(log.toFile()));
    return Server.awaitReady(postmaster, port, dataDirectory, log);
  }

  /** Runs a few statements of one line each as a superuser, with no server and so no password. */
  public void runSingleUser(List<String> statements) {
    Processes.run(
        account.command(
            List.of(
                installation.program("postgres").toString(),
                "--single",
                "-D",
                dataDirectory.toString(),
                "-c",
                "exit_on_error=on",
                "-c",
                "log_min_error_statement=panic",
                "-c",
                "log_checkpoints=off",
                "template1")),
        String.join("\n", statements) + "\n");
  }

  private Path sibling(String suffix) {
    return dataDirectory.resolveSibling(dataDirectory.getFileName() + suffix);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral(Server.ADDRESS))) {
      return socket.getLocalPort();
    }
  }
}
