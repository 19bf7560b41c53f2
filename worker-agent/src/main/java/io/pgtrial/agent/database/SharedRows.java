package io.pgtrial.agent.database;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.sql.Token;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/**
 * Gives every build of a workload's data the same rows, though its setup calls {@code now()} or
 * {@code gen_random_uuid()}. The first build loads such a table again too, so that all have it laid
 * out alike.
 */
final class SharedRows {
  private enum Kind {
    TABLE,
    SEQUENCE,
    MATERIALIZED_VIEW
  }

  /** A relation that holds data. Its name is quoted, and has its schema. */
  private record Relation(String name, long oid, Kind kind, boolean forcesRowSecurity) {
    String copyOut() {
      return switch (kind) {
        case TABLE -> "COPY " + name + " TO STDOUT";
        case SEQUENCE -> "COPY (SELECT last_value, is_called FROM " + name + ") TO STDOUT";
        case MATERIALIZED_VIEW -> "COPY (TABLE " + name + ") TO STDOUT";
      };
    }
  }

  private static final String RELATIONS =
      """
      SELECT format('%I.%I', nspname, relname), c.oid::bigint,
             CASE relkind WHEN 'r' THEN 'TABLE' WHEN 'S' THEN 'SEQUENCE' ELSE 'MATERIALIZED_VIEW' END, relforcerowsecurity
      FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_namespace AS n ON n.oid = relnamespace
      WHERE c.oid >= 16384 AND relkind IN ('r', 'S', 'm') AND relpersistence <> 't' AND relispopulated
        AND pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
      ORDER BY c.oid
      """;
  private static final String OBSTACLES = Resource.sql("reload");

  private final Connection connection;
  private final Statement statement;
  private final CopyManager copier;
  private final CommonGround ground;

  private SharedRows(Connection connection, Statement statement, CommonGround ground)
      throws SQLException {
    this.connection = connection;
    this.statement = statement;
    this.copier = connection.unwrap(PGConnection.class).getCopyAPI();
    this.ground = ground;
  }

  /**
   * Compares the rows with those of earlier builds, and replaces those that are a matter of chance.
   *
   * @param untouched the OIDs of the tables that are as a dump or a data directory had them
   * @throws CommonGround.Outdated if an earlier build has rows that it should have replaced
   */
  static void share(Endpoint owner, Set<Long> untouched, CommonGround ground, Losses losses)
      throws IOException, SQLException {
    try (Connection connection = owner.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setEscapeProcessing(false);
      SharedRows rows = new SharedRows(connection, statement, ground);
      List<Relation> relations = rows.relations();
      relations.removeIf(relation -> untouched.contains(relation.oid()));
      Set<String> unsteady =
          ground.unsteadyTables(
              connection.getMetaData().getDatabaseProductVersion(), rows.digests(relations));
      relations.removeIf(relation -> !unsteady.contains(relation.name()));
      if (!relations.isEmpty()) {
        rows.reload(relations);
        losses.add(
            "the layout on disk of tables whose rows differ each time the setup runs, since every variant loaded one copy of those rows",
            Lists.inWords(relations.stream().map(Relation::name).toList()));
      }
    }
  }

  private List<Relation> relations() throws SQLException {
    List<Relation> relations = new ArrayList<>();
    for (ResultSet row = statement.executeQuery(RELATIONS); row.next(); ) {
      relations.add(
          new Relation(
              row.getString(1), row.getLong(2), Kind.valueOf(row.getString(3)), row.getBoolean(4)));
    }
    return relations;
  }

  private Map<String, String> digests(List<Relation> relations) throws IOException, SQLException {
    Map<String, String> digests = new HashMap<>();
    for (Relation relation : relations) {
      CRC32C checksum = new CRC32C();
      setRowSecurity(List.of(relation), "NO FORCE");
      long rows =
          copier.copyOut(
              relation.copyOut(),
              new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
      connection.rollback();
      digests.put(relation.name(), rows + " " + checksum.getValue());
    }
    return digests;
  }

  private void reload(List<Relation> relations) throws IOException, SQLException {
    setRowSecurity(relations, "NO FORCE");
    List<Relation> tables = relations.stream().filter(each -> each.kind() == Kind.TABLE).toList();
    List<String> restoring = liftObstacles(tables);
    for (Relation relation : relations) {
      switch (relation.kind()) {
        case TABLE -> {
          try (InputStream rows = Files.newInputStream(savedRows(relation))) {
            statement.execute("TRUNCATE ONLY " + relation.name());
            copier.copyIn("COPY " + relation.name() + " FROM STDIN", rows);
          }
          statement.execute("REINDEX TABLE " + relation.name());
        }
        case SEQUENCE ->
            statement.execute(
                Files.readString(savedRows(relation))
                    .strip()
                    .transform(row -> List.of(row.split("\t", -1)))
                    .stream()
                    .map(Token::literal)
                    .collect(joining(", ", "SELECT setval(" + relation.oid() + ", ", ")")));
        case MATERIALIZED_VIEW -> restoring.add("REFRESH MATERIALIZED VIEW " + relation.name());
      }
    }
    setRowSecurity(relations, "FORCE");
    for (String sql : restoring) {
      statement.execute(sql);
    }
    connection.commit();
  }

  /** Returns the file of the rows that all builds get, which the first one fills with its own. */
  private Path savedRows(Relation relation) throws IOException, SQLException {
    Path file = ground.rowsOf(relation.name());
    if (!Files.exists(file)) {
      Path draft = file.resolveSibling("draft");
      try (OutputStream rows = new BufferedOutputStream(Files.newOutputStream(draft))) {
        copier.copyOut(relation.copyOut(), rows);
      }
      Files.move(draft, file, ATOMIC_MOVE);
    }
    return file;
  }

  /** Lifts the tables' foreign keys and triggers, and returns the statements that put them back. */
  private List<String> liftObstacles(List<Relation> tables) throws SQLException {
    List<String> restoring = new ArrayList<>();
    try (PreparedStatement query = connection.prepareStatement(OBSTACLES)) {
      query.setObject(1, tables.stream().map(Relation::name).toArray(String[]::new));
      for (ResultSet row = query.executeQuery(); row.next(); ) {
        statement.execute(row.getString(1));
        restoring.add(row.getString(2));
      }
    }
    return restoring;
  }

  private void setRowSecurity(List<Relation> relations, String forcing) throws SQLException {
    for (Relation relation : relations) {
      if (relation.forcesRowSecurity()) {
        statement.execute("ALTER TABLE " + relation.name() + " " + forcing + " ROW LEVEL SECURITY");
      }
    }
  }
}
