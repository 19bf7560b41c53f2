package io.pgtrial.agent.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StandInsTest {
  @Test
  void standInHasItsOriginalsAccessToDataAndNoPowerOverTheServer() throws Exception {
    Path folder = TestPostgres.scratchFolder();
    try (Server server = TestPostgres.newCluster(folder, "18", "secret").start(Map.of())) {
      Endpoint admin = new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, "secret");
      admin.execute("CREATE ROLE trial");
      Losses losses = new Losses();
      Roles roles =
          RolesTest.read(
              "CREATE ROLE boss SUPERUSER LOGIN CREATEROLE",
              "CREATE ROLE app LOGIN IN ROLE staff",
              "GRANT pg_read_all_data, pg_execute_server_program TO app");

      StandIns.provide(
          new BuildSite(admin, admin.as("trial", ""), "postgres", 18, Optional.empty()),
          roles,
          losses);

      assertThat(
              admin.column(
                  "SELECT rolname FROM pg_roles WHERE rolsuper OR rolcanlogin OR rolcreaterole"))
          .containsExactly(Cluster.SUPERUSER);
      assertThat(admin.column("SELECT rolname FROM pg_roles WHERE rolbypassrls AND NOT rolsuper"))
          .containsExactly("boss");
      assertThat(
              admin.column("SELECT rolname FROM pg_roles WHERE pg_has_role('app', oid, 'MEMBER')"))
          .containsExactlyInAnyOrder("app", "staff", "pg_read_all_data");
      assertThat(
              admin.column(
                  "SELECT rolname FROM pg_roles WHERE pg_has_role('trial', oid, 'MEMBER')"))
          .contains("app", "boss", "staff");
      assertThat(losses.inWords())
          .containsExactly(
              "membership of pg_execute_server_program",
              "the superuser's powers of boss, beyond access to the data");
    } finally {
      Folders.delete(folder);
    }
  }
}
