package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Someone's PostgreSQL, 18 by default: run by pg_ctl, reached over TLS only, with an include file
 * of its own.
 */
public final class TestTarget implements AutoCloseable {
  public static final String PASSWORD = "owners-secret";

  /** With a byte that is not UTF-8 and no final newline, which a careless rewrite would change. */
  public static final byte[] INCLUDED = "# caf\u00e9\r\nwork_mem = '5MB'".getBytes(ISO_8859_1);

  public final Path folder = TestPostgres.scratchFolder();
  public final Path includeFile = folder.resolve("extra.conf");
  public final Cluster cluster;
  private final TestCertificate certificate;
  private final int port;

  public TestTarget() throws Exception {
    this("18");
  }

  public TestTarget(String major) throws Exception {
    cluster = TestPostgres.newCluster(folder, major, PASSWORD);
    certificate = TestCertificate.create(cluster.dataDirectory());
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    cluster.account().own(certificate.certificate());
    cluster.account().own(certificate.key());
    Files.setPosixFilePermissions(
        Files.write(includeFile, INCLUDED), PosixFilePermissions.fromString("rw-r--r--"));
    Files.writeString(
        cluster.dataDirectory().resolve("postgresql.conf"),
        """
        port = %s
        listen_addresses = '127.0.0.1'
        unix_socket_directories = ''
        ssl = on
        fsync = off
        restore_command = 'fetch --password=%s'
        include '%s'
        """
            .formatted(port, PASSWORD, includeFile),
        StandardOpenOption.APPEND);
    Files.writeString(
        cluster.dataDirectory().resolve("pg_hba.conf"),
        "hostssl all all 127.0.0.1/32 scram-sha-256\n");
    run(startCommand());
  }

  public String url(String user) {
    return url(user, "postgres");
  }

  public String url(String user, String database) {
    return "postgresql://%s:%s@127.0.0.1:%s/%s?sslmode=verify-full&sslrootcert=%s"
        .formatted(user, PASSWORD, port, database, certificate.certificate());
  }

  /** The keys of a target with stop and start commands. */
  public String managed(String startCommand) {
    return "{url: '%s', include_file: '%s', timeout: 30s, stop: '%s', start: '%s'}"
        .formatted(url("postgres"), includeFile, stopCommand(), startCommand);
  }

  public String startCommand() {
    return pgCtl("start");
  }

  public String stopCommand() {
    return pgCtl("stop");
  }

  /** What psql prints for the statements, run one by one as the superuser. */
  public String psql(String... statements) {
    return psqlAt(url("postgres"), statements);
  }

  public String psqlAt(String url, String... statements) {
    List<String> command =
        new ArrayList<>(
            List.of(
                cluster.installation().program("psql").toString(),
                "-XAtq",
                "-vON_ERROR_STOP=1",
                url));
    Stream.of(statements).forEach(statement -> command.addAll(List.of("-c", statement)));
    return Processes.run(new ProcessBuilder(command)).strip();
  }

  /** Runs one of the build's programs, such as pg_dump, with arguments for the shell. */
  public void program(String name, String arguments) {
    Processes.run(
        Processes.shell(List.of(), cluster.installation().program(name) + " " + arguments));
  }

  /** It runs on its own configuration, and has nothing of the agent's. */
  public void assertIsAsItWas() {
    assertThat(includeFile).hasBinaryContent(INCLUDED);
    assertThat(
            psql(
                "SHOW work_mem",
                "SHOW shared_buffers",
                "SELECT datname FROM pg_database WHERE datname ~ 'pgtrial' UNION SELECT rolname FROM pg_roles WHERE rolname ~ 'pgtrial'"))
        .isEqualTo("5MB\n128MB");
  }

  public static void run(String command) {
    Processes.run(Processes.shell(List.of(), command + " >/dev/null 2>&1"));
  }

  @Override
  public void close() throws IOException {
    run(stopCommand() + " || true");
    Folders.delete(folder);
  }

  private String pgCtl(String action) {
    String asOwner =
        "root".equals(System.getProperty("user.name"))
            ? "setpriv --clear-groups --reuid=$(stat -c %%u %1$s) --regid=$(stat -c %%g %1$s) "
            : "";
    return (asOwner + "%2$s -D %1$s %3$s")
        .formatted(cluster.dataDirectory(), cluster.installation().program("pg_ctl"), action);
  }
}
