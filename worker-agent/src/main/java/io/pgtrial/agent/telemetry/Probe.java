package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.Json;
import io.pgtrial.disk.BlockDevice;
import io.pgtrial.postgres.Processes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import tools.jackson.databind.JsonNode;

/**
 * The connection and the processes through which telemetry reads one start of a server. One thread
 * uses it at a time.
 */
final class Probe implements AutoCloseable {

  /**
   * Matches the SQLSTATEs of a lost connection and of a server that is shutting down. Any other
   * error means that a managed server refused a view or a function.
   */
  private static final Pattern SERVER_IS_GONE = Pattern.compile("(08|57P).*");

  private static final int SUM_TRIES = 5;

  final TestedServer target;
  final ProcessHandle driver;

  /** With {@code track_counts} off, the workload's sessions leave the counts of tuples at 0. */
  final boolean countsTuples;

  /**
   * Whether sessions can be made to publish their counters; see {@link
   * ServerSettings#publishesOnDemand}.
   */
  final boolean publishesOnDemand;

  private final Connection admin;
  private final Set<String> unavailable = new HashSet<>();

  /** Connects as the administrator, since the workload's role may not read everything. */
  Probe(TestedServer target, ServerSettings settings, ProcessHandle driver) throws SQLException {
    this.countsTuples = settings.get("track_counts").equals(Optional.of("on"));
    this.publishesOnDemand = settings.publishesOnDemand();
    this.target = target;
    this.driver = driver;
    this.admin = target.admin().connect();
    admin.unwrap(PGConnection.class).setPrepareThreshold(1);
  }

  /**
   * Returns a query's rows as JSON objects. The result is empty if this server cannot answer the
   * query.
   */
  Optional<List<JsonNode>> rows(String query, String... parameters) throws SQLException {
    if (unavailable.contains(query)) {
      return Optional.empty();
    }
    try (PreparedStatement statement =
        admin.prepareStatement("SELECT to_json(whole_row) FROM (" + query + ") whole_row")) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      List<JsonNode> rows = new ArrayList<>();
      for (ResultSet found = statement.executeQuery(); found.next(); ) {
        rows.add(Json.MAPPER.readTree(found.getString(1)));
      }
      return Optional.of(rows);
    } catch (SQLException e) {
      if (e.getSQLState() == null || SERVER_IS_GONE.matcher(e.getSQLState()).matches()) {
        throw e;
      }
      unavailable.add(query);
      return Optional.empty();
    }
  }

  Optional<JsonNode> row(String query, String... parameters) throws SQLException {
    return rows(query, parameters).flatMap(rows -> rows.stream().findFirst());
  }

  /** The device under the server's data, if that is on this host. */
  Optional<BlockDevice> device() {
    return target.onHost().flatMap(host -> BlockDevice.under(host.dataDirectory()));
  }

  /**
   * Sums a counter over the postmaster and its children, those that have exited included. The
   * postmaster's figure must include the children that it has reaped. If a child exits meanwhile it
   * would count twice or not at all, so the sum is then taken again.
   */
  Optional<Double> sumOverServer(
      LongFunction<Optional<Double>> postmasters, LongFunction<Optional<Double>> child)
      throws SQLException {
    ProcessHandle postmaster = target.onHost().orElseThrow().postmaster();
    // The work of the backend that serves this probe is not the trial's.
    long own = admin.unwrap(PGConnection.class).getBackendPID();
    for (int attempt = 0; attempt < SUM_TRIES; attempt++) {
      List<Long> children =
          Processes.childrenOf(postmaster).stream().filter(pid -> pid != own).toList();
      Optional<Double> sum = postmasters.apply(postmaster.pid());
      for (long pid : children) {
        sum = sum.flatMap(before -> child.apply(pid).map(more -> before + more));
      }
      if (sum.isPresent()) {
        return sum;
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    try {
      admin.close();
    } catch (SQLException _) {
      // The probe has nothing to commit, so a connection that is already broken loses nothing.
    }
  }
}
