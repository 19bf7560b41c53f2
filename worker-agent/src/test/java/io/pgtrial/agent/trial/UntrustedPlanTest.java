package io.pgtrial.agent.trial;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.postgres.TestTarget;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A dataset's roles and extensions give a plan no way to the host. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class UntrustedPlanTest {
  private static final Map<String, String> ATTEMPTS =
      Map.of(
          "definer", "SELECT secret()",
          "postgres", "SET ROLE postgres; COPY (SELECT 1) TO PROGRAM 'true'",
          "granted", "SET ROLE app; SELECT pg_read_file('PG_VERSION')",
          "member", "SET ROLE app; CREATE TEMP TABLE t (line text); COPY t FROM 'PG_VERSION'",
          "admin", "SET ROLE pgtrial_admin",
          "view", "TABLE hashes",
          "roles", "SET ROLE app; CREATE ROLE another",
          "alias", "SELECT slurp('PG_VERSION')",
          "dblink", "SELECT dblink_connect('host=/nonexistent')",
          "foreign", "TABLE remote");

  @AutoClose private final TestHost host = new TestHost();

  /** Stands for the publisher and the foreign server, and counts nothing but calls. */
  @AutoClose
  private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());

  UntrustedPlanTest() throws Exception {
    String address = "host=127.0.0.1 port=" + listener.getLocalPort() + " connect_timeout=1";
    try (TestTarget source = new TestTarget()) {
      source.psql(
          "CREATE ROLE app CREATEROLE IN ROLE pg_read_server_files, pg_execute_server_program",
          "GRANT EXECUTE ON FUNCTION pg_read_file(text) TO app",
          "CREATE FUNCTION secret() RETURNS text SECURITY DEFINER RETURN pg_ls_dir('.')",
          "CREATE FUNCTION slurp(text) RETURNS text LANGUAGE internal AS 'pg_read_file_all'",
          "CREATE VIEW hashes AS SELECT rolpassword FROM pg_authid",
          "CREATE EXTENSION dblink",
          "CREATE EXTENSION postgres_fdw",
          "CREATE SERVER elsewhere FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '"
              + listener.getLocalPort()
              + "', connect_timeout '1')",
          "CREATE USER MAPPING FOR PUBLIC SERVER elsewhere OPTIONS (user 'a', password 'b')",
          "CREATE FOREIGN TABLE remote (n int) SERVER elsewhere",
          "CREATE MATERIALIZED VIEW cached AS TABLE remote WITH NO DATA",
          "UPDATE pg_class SET relispopulated = true WHERE relname = 'cached'",
          "CREATE SUBSCRIPTION feed CONNECTION '"
              + address
              + "' PUBLICATION everything WITH (connect = false)");
      source.program(
          "pg_dump",
          "-Fc -f " + host.folder.resolve("app.dump") + " '" + source.url("postgres") + "'");
      source.program(
          "pg_dumpall",
          "--globals-only -f "
              + host.folder.resolve("roles.sql")
              + " -d '"
              + source.url("postgres")
              + "'");
      TestTarget.run(source.stopCommand());
      Files.move(source.cluster.dataDirectory(), host.folder.resolve("snapshot"));
    }
    host.config =
        "datasets: {dump: {dump: app.dump, globals: roles.sql}, snapshot: {data_dir: snapshot}}";
  }

  @ParameterizedTest
  @ValueSource(strings = {"dump", "snapshot"})
  void sourcesPowersAreGoneAndNothingCallsOut(String dataset) throws IOException {
    String workload = "{name: %s, type: sql, cache: keep, dataset: " + dataset + ", query: \"%s\"}";
    host.trials(
        "variants: [{postgres: 18}]\nworkloads: ["
            + workload.formatted(
                "fine",
                "SELECT FROM pg_subscription_rel UNION ALL SELECT FROM pg_stat_subscription")
            + ", "
            + ATTEMPTS.entrySet().stream()
                .map(attempt -> workload.formatted(attempt.getKey(), attempt.getValue()))
                .collect(joining(", "))
            + "]");

    assertThat(ATTEMPTS.keySet())
        .allSatisfy(
            name ->
                assertThat(host.trial(name, "pg18").reason())
                    .as(name)
                    .containsAnyOf("permission denied", "is disabled", "has no handler"));
    assertThat(host.trial("fine", "pg18").evidence().work().rows()).isZero();
    assertThat(String.join("\n", host.trial("fine", "pg18").evidence().data().database().notKept()))
        .contains("subscriptions", "foreign tables", "dblink", "powers of postgres");
    listener.setSoTimeout(1);
    assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
  }

  @Test
  void rolesOfASetupHaveNoPowers() {
    TrialEnd trial =
        host.trials(
                """
        variants: [{postgres: 18}]
        workloads:
          - type: sql
            cache: keep
            role: postgres
            setup: |
              CREATE ROLE postgres SUPERUSER LOGIN CREATEROLE REPLICATION PASSWORD 'x';
              CREATE ROLE "a""; ALTER ROLE trial SUPERUSER; --" IN ROLE pgtrial_admin;
              GRANT pg_execute_server_program, pg_read_server_files, pgtrial_admin TO postgres, trial
            query: |
              SELECT FROM pg_roles WHERE pg_has_role('trial', oid, 'MEMBER') AND rolname NOT IN ('trial', 'pg_database_owner')
                AND NOT (rolsuper OR rolcanlogin OR rolcreaterole OR rolreplication OR rolname ~ '^pg_')
              UNION ALL SELECT FROM pg_roles, generate_series(1, 100) WHERE pg_has_role('trial', oid, 'MEMBER') AND (rolsuper OR rolname ~ '_server_')
        """)
            .getFirst();

    assertThat(trial.evidence().work().rows()).as(trial.reason()).isEqualTo(2);
    assertThat(trial.evidence().data().database().notKept())
        .contains("membership of pg_execute_server_program", "membership of pgtrial_admin");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      extensions: file_fdw                | allow_extensions
      setup: CREATE EXTENSION dblink      | allow_extensions
      role: pgtrial_admin                 | names a role
      role: pg_execute_server_program     | names a role
      setup: ALTER ROLE trial SUPERUSER   | permission denied
      """)
  void planCannotAskForMore(String keys, String refusal) {
    assertThat(
            host.run(
                    "variants: [{postgres: 18}]\nworkloads: [{type: sql, query: SELECT 1, "
                        + keys
                        + "}]")
                .reason())
        .contains(refusal);
  }

  @Test
  void configCanAllowAnExtensionAndTakeThatBack() {
    Assignment assignment =
        TestHost.assignment(
            "variants: [{postgres: 18}]\nworkloads: [{type: sql, cache: keep, extensions: dblink, query: SELECT dblink_get_connections()}]",
            1);

    host.run("allow_extensions: dblink", assignment);
    assertThat(host.trial("sql", "pg18").status()).isEqualTo(TrialStatus.VALID);
    assertThat(host.run("", assignment).reason()).contains("\"dblink\" is refused");
  }
}
