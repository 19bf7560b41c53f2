package io.pgtrial.driver;

import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.driver.evaluation.Value;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Job;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects a job's clients. */
final class Clients {
  private Clients() {}

  /**
   * Connects the clients. If the job had clients before, its queries resume where those left off.
   */
  static List<Client> connect(
      Job job, List<ParsedScript> scripts, long seed, Endpoint endpoint, @Nullable QuerySet earlier)
      throws SQLException {
    return switch (job) {
      case Job.Load(int scale) ->
          List.of(new TableLoader(scale, Wire.open(endpoint, Protocol.SIMPLE)));
      case Job.Queries queries -> connectQueries(queries, seed, endpoint, earlier);
      case Job.Scripted scripted -> connectScripted(scripted, scripts, seed, endpoint);
    };
  }

  private static List<Client> connectQueries(
      Job.Queries job, long seed, Endpoint endpoint, @Nullable QuerySet earlier)
      throws SQLException {
    List<Wire> wires = new ArrayList<>();
    try {
      while (wires.size() < job.clients()) {
        wires.add(Wire.open(endpoint, Protocol.SIMPLE));
        wires.getLast().limitEachMessageTo(job.statementTimeout());
      }
      QuerySet queries = earlier != null ? earlier : new QuerySet(job, wires.getFirst());
      Prng seeds = new Prng(seed);
      return IntStream.range(0, wires.size())
          .<Client>mapToObj(
              number ->
                  new QueryClient(number, wires.get(number), queries, new Prng(seeds.nextLong())))
          .toList();
    } catch (SQLException e) {
      wires.forEach(Wire::abort);
      throw e;
    }
  }

  /** Draws from the seed in pgbench's order, so that each client gets the values it would there. */
  private static List<Client> connectScripted(
      Job.Scripted job, List<ParsedScript> scripts, long seed, Endpoint endpoint)
      throws SQLException {
    Prng seeds = new Prng(seed);
    List<Scope> scopes =
        Stream.generate(() -> new Scope(new Prng(seeds.nextLong()))).limit(job.clients()).toList();
    long defaultSeed = seeds.nextLong();

    List<Client> clients = new ArrayList<>();
    try {
      for (Scope scope : scopes) {
        int number = clients.size();
        Map.of("scale", 1, "client_id", number, "default_seed", defaultSeed, "random_seed", seed)
            .forEach((name, value) -> scope.variable(name).set(Value.of(value.longValue())));
        job.variables().forEach((name, text) -> scope.variable(name).set(text));
        clients.add(
            new ScriptClient(
                number,
                job,
                scripts,
                scope,
                new Prng(seeds.nextLong()),
                Wire.open(endpoint, job.protocol())));
      }
      return clients;
    } catch (SQLException e) {
      clients.forEach(client -> client.wire().abort());
      throw e;
    }
  }
}
