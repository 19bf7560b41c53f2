package io.pgtrial.agent.existing;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.settings.Setting;
import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.DatabaseProfile;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.DatabaseLocale;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Variant;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A target's own database, which the clients use as the role of its URL. The agent creates,
 * prepares and resets nothing in it, and a plan can change it only if the config allows writes.
 */
final class InPlaceDatabase implements Testbed {
  /** Two URLs lead to the same server if this query gives the same result at both. */
  private static final String STARTED =
      "SELECT extract(epoch FROM pg_catalog.pg_postmaster_start_time())";

  private final ExistingServer server;
  private final Endpoint endpoint;
  private final Set<String> required;
  private final String database;
  private final DatabaseProfile profile;
  private final Optional<DataFiles> files;

  private InPlaceDatabase(ExistingServer server, String name, Endpoint endpoint, Variant variant)
      throws SQLException {
    this.server = server;
    this.endpoint = endpoint;
    this.required = variant.settings().keySet();
    this.database = endpoint.value("SELECT pg_catalog.current_database()").orElseThrow();
    this.profile =
        new DatabaseProfile(
            name + "@in-place",
            DatabaseProfile.Collation.of(endpoint),
            Map.of(),
            null,
            Set.of(),
            List.of(),
            false,
            List.of(
                "the same data for every trial, since nothing is prepared or undone in a database that is queried in place"));
    this.files = server.filesOf(endpoint);
  }

  static InPlaceDatabase open(ExistingServer server, String name, Dataset dataset, Variant variant)
      throws IOException, SQLException {
    String subject = "the database %s of the target %s".formatted(name, server.name());
    if (!dataset.setup().isEmpty()
        || !dataset.extensions().isEmpty()
        || !dataset.database().equals(DatabaseLocale.UNSTATED)) {
      throw new RunFailure(
          subject
              + " is queried in place, so it takes no setup, extensions or database key. Name a dump of it instead.");
    }
    server.ensureUp();
    try {
      Endpoint endpoint = server.inPlace(name);
      if (!endpoint.value(STARTED).equals(server.admin.value(STARTED))) {
        throw new RunFailure(
            subject
                + " is on another server than the target's url, whose counters would be taken for its own");
      }
      return new InPlaceDatabase(server, name, endpoint, variant);
    } catch (SQLException e) {
      throw new RunFailure(subject + " cannot be used: " + e.getMessage());
    }
  }

  @Override
  public String source() {
    return Evidence.TARGET + server.name();
  }

  @Override
  public DatabaseProfile profile() {
    return profile;
  }

  @Override
  public boolean restarts() {
    return server.control.isPresent();
  }

  @Override
  public void restore() throws IOException, SQLException {
    server.ensureUp();
    server.stopForTrial(files);
  }

  @Override
  public Optional<DataFiles> files() {
    return files;
  }

  /**
   * Starts to use the database. Settings go with each connection instead of being stored, since the
   * role and the database belong to someone else.
   */
  @Override
  public TestedServer start(Map<String, String> settings) throws IOException, SQLException {
    if (server.control.isPresent()) {
      server.control.get().start(settings);
    }
    ServerSettings without = ServerSettings.read(endpoint);
    Map<String, String> session = new LinkedHashMap<>(settings);
    session.entrySet().removeIf(asked -> isLeftOut(asked.getKey(), asked.getValue(), without));
    String named = "application_name = pg_catalog.current_setting(?)";
    return server.tested(
        endpoint.with(session),
        database,
        () -> TargetSessions.end(endpoint, named, "application_name"));
  }

  private boolean isLeftOut(String name, String value, ServerSettings without) {
    Setting found = without.setting(name).orElse(null);
    return found != null
        && (!found.isForSessions()
            || found.is(value)
            || (found.outranksTheFile() && !required.contains(name)));
  }
}
