package io.pgtrial.agent.database;

import io.pgtrial.api.Groups;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.sql.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gives a dataset a role for each one that it names. A stand-in has the name, the memberships and
 * the exemption from row-level security of its original, but no login and no power over the server.
 * The workload's role is a member of them all.
 */
final class StandIns {
  /** The predefined roles that reach nothing but the data of the agent's own cluster. */
  private static final Set<String> HARMLESS_GROUPS =
      Set.of("pg_read_all_data", "pg_write_all_data", "pg_read_all_stats", "pg_maintain");

  private static final String CIRCULAR_MEMBERSHIP = "0LP01";
  private static final int FIRST_VERSION_WITH_GRANT_OPTIONS = 16;

  private final BuildSite site;
  private final Losses losses;
  private final Set<String> made = new LinkedHashSet<>();
  private final Set<String> taken = new TreeSet<>();

  /** Without the source's globals, a role named postgres is assumed to be its superuser. */
  private final Set<String> superusers = new LinkedHashSet<>(Set.of("postgres"));

  private StandIns(BuildSite site, Losses losses) {
    this.site = site;
    this.losses = losses;
  }

  static StandIns provide(BuildSite site, Roles roles, Losses losses) throws SQLException {
    StandIns standIns = new StandIns(site, losses);
    if (!roles.names().isEmpty()) {
      try (Connection admin = site.admin().connect();
          Statement statement = admin.createStatement()) {
        statement.setEscapeProcessing(false);
        standIns.create(roles, statement);
        for (Roles.Change change : roles.changes()) {
          standIns.apply(change, statement);
        }
        standIns.imitateSuperusers(statement);
      }
    }
    return standIns;
  }

  Set<String> names() {
    return made;
  }

  /** The roles that a target had already. They are left as they are. */
  Set<String> taken() {
    return taken;
  }

  private void create(Roles roles, Statement statement) throws SQLException {
    Set<String> existing = Set.copyOf(site.admin().column("SELECT rolname FROM pg_roles"));
    Map<String, List<Roles.Change>> changes =
        roles.changes().stream().collect(Groups.by(Roles.Change::role));
    for (String name : roles.names()) {
      String role = Token.identifier(name);
      if (existing.contains(name)
          && site.sharedRoles().filter(shared -> !shared.isStandIn(name)).isPresent()) {
        taken.add(name);
        continue;
      }
      site.sharedRoles()
          .ifPresent(shared -> shared.define(name, changes.getOrDefault(name, List.of())));
      if (!existing.contains(name)) {
        // One command is one transaction, so no crash can leave a role without its mark.
        statement.execute(
            "DO "
                + Token.literal(
                    "BEGIN CREATE ROLE "
                        + role
                        + " NOLOGIN;"
                        + site.sharedRoles()
                            .map(
                                shared ->
                                    " COMMENT ON ROLE "
                                        + role
                                        + " IS "
                                        + Token.literal(shared.mark())
                                        + ";")
                            .orElse("")
                        + " END"));
      }
      statement.execute("GRANT " + role + " TO " + Token.identifier(site.workload().user()));
      made.add(name);
    }
    if (!taken.isEmpty()) {
      losses.add(
          "the roles that the target has itself, which own nothing here", Lists.inWords(taken));
    }
  }

  private void apply(Roles.Change change, Statement statement) {
    if (!made.contains(change.role())) {
      return;
    }
    String role = Token.identifier(change.role());
    switch (change) {
      case Roles.Change.Attribute(String name, String keyword) when keyword.equals("superuser") ->
          superusers.add(name);
      case Roles.Change.Attribute(String name, String keyword) when keyword.equals("nosuperuser") ->
          superusers.remove(name);
      // A stand-in starts without BYPASSRLS, which a target's administrator may not even name.
      case Roles.Change.Attribute(_, String keyword)
          when keyword.equals("nobypassrls") && !site.isOwnCluster() -> {}
      case Roles.Change.Attribute(_, String keyword) ->
          attempt("ALTER ROLE " + role + " " + keyword, "the attributes of some roles", statement);
      case Roles.Change.Membership(_, String group, _)
          when !made.contains(group) && !(site.isOwnCluster() && HARMLESS_GROUPS.contains(group)) ->
          losses.add("membership of " + group);
      case Roles.Change.Membership(_, String group, String options) ->
          attempt(
              options == null
                  ? "REVOKE " + Token.identifier(group) + " FROM " + role
                  : "GRANT "
                      + Token.identifier(group)
                      + " TO "
                      + role
                      + (site.major() >= FIRST_VERSION_WITH_GRANT_OPTIONS ? options : ""),
              "some memberships",
              statement);
    }
  }

  /**
   * Gives the stand-ins of superusers enough privileges that their views and SECURITY DEFINER
   * functions still see every row.
   */
  private void imitateSuperusers(Statement statement) {
    superusers.retainAll(made);
    for (String name : superusers) {
      attempt(
          "ALTER ROLE " + Token.identifier(name) + " BYPASSRLS",
          "the attributes of some roles",
          statement);
      made.stream()
          .filter(other -> !other.equals(name))
          .forEach(
              other ->
                  attempt(
                      "GRANT " + Token.identifier(other) + " TO " + Token.identifier(name),
                      "some memberships",
                      statement));
    }
    if (!superusers.isEmpty()) {
      losses.add(
          "the superuser's powers of " + Lists.inWords(superusers) + ", beyond access to the data");
    }
  }

  private void attempt(String sql, String loss, Statement statement) {
    try {
      statement.execute(sql);
    } catch (SQLException e) {
      if (!CIRCULAR_MEMBERSHIP.equals(e.getSQLState())) {
        losses.add(loss, String.valueOf(e.getMessage()));
      }
    }
  }
}
