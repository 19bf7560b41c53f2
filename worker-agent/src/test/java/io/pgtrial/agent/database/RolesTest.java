package io.pgtrial.agent.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ALTER TABLE t OWNER TO app                               | app
      GRANT SELECT ON t TO reader, "Odd Name", PUBLIC          | reader,Odd Name
      CREATE POLICY p ON t TO tenant USING (true)              | tenant
      ALTER DEFAULT PRIVILEGES FOR ROLE a GRANT ALL ON TABLES TO b | b,a
      DO $$BEGIN CREATE ROLE late; END$$                       | late
      """)
  void roleIsFoundWhereverAStatementNamesIt(String statement, String names) {
    assertThat(read(statement).names()).containsExactlyInAnyOrder(names.split(",", -1));
  }

  @Test
  void serversOwnRolesAndNamesInsideTextsGetNoStandIn() {
    assertThat(
            read(
                    "GRANT ALL ON t TO pg_monitor, CURRENT_USER",
                    "SELECT 'GRANT a TO b'",
                    "DROP ROLE gone")
                .names())
        .isEmpty();
  }

  @Test
  void attributesAndMembershipsAreKeptInTheirOrder() {
    Roles roles =
        read(
            "CREATE ROLE app BYPASSRLS PASSWORD 'superuser' IN ROLE staff",
            "GRANT admins TO app WITH INHERIT FALSE",
            "REVOKE staff FROM app");

    assertThat(roles.changes())
        .containsExactly(
            new Roles.Change.Attribute("app", "bypassrls"),
            new Roles.Change.Membership("app", "staff", ""),
            new Roles.Change.Membership("app", "admins", " WITH INHERIT FALSE"),
            new Roles.Change.Membership("app", "staff", null));
  }

  static Roles read(String... statements) {
    Roles roles = new Roles();
    Stream.of(statements).map(NormalizedSql::new).forEach(roles::read);
    return roles;
  }
}
