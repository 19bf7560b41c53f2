package io.pgtrial.agent.database;

import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stand-in roles of one run on a target, whose datasets all share the server's roles. */
public final class SharedRoles {
  private final String mark;
  private final Map<String, List<Roles.Change>> definitions = new HashMap<>();

  /**
   * The mark becomes each stand-in's comment, by which {@link #dropAll} finds it even after a
   * crash.
   */
  public SharedRoles(String mark) {
    this.mark = mark;
  }

  /**
   * Drops the marked roles. The databases in which they own anything must have been dropped first.
   */
  public static void dropAll(Endpoint admin, String mark) throws SQLException {
    admin.execute(
        admin
            .column(
                "SELECT 'DROP ROLE ' || quote_ident(rolname) FROM pg_roles WHERE shobj_description(oid, 'pg_authid') = ?",
                mark)
            .toArray(String[]::new));
  }

  String mark() {
    return mark;
  }

  boolean isStandIn(String role) {
    return definitions.containsKey(role);
  }

  /**
   * Records a role's definition, and throws {@link RunFailure} if another dataset has defined it
   * differently.
   */
  void define(String role, List<Roles.Change> changes) {
    if (!definitions.computeIfAbsent(role, _ -> changes).equals(changes)) {
      throw new RunFailure(
          "two datasets or setups define the role \"%s\" differently, and a target has one set of roles. Run them in separate plans, or on postgres variants."
              .formatted(role));
    }
  }
}
