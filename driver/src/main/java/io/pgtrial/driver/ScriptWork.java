package io.pgtrial.driver;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.driver.evaluation.Value;
import io.pgtrial.plan.Scripts;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work of clients that execute scripts. */
abstract sealed class ScriptWork implements Work {
  private final Scripts job;
  private final int clientCount;
  private final List<ParsedScript> scripts;
  final List<ScriptClient> clients = new ArrayList<>();

  ScriptWork(Scripts job, int clientCount) {
    this.job = job;
    this.clientCount = clientCount;
    this.scripts = job.scripts().stream().map(ParsedScript::of).toList();
  }

  @Override
  public List<ParsedScript> scripts() {
    return scripts;
  }

  @Override
  public Set<Metric> counted() {
    Set<Metric> counted = EnumSet.noneOf(Metric.class);
    if (job.maxTries() != 1) {
      counted.addAll(List.of(Metric.RETRIED_TRANSACTIONS, Metric.RETRIES));
    }
    if (job.latencyLimit() != null) {
      counted.addAll(List.of(Metric.LATE_TRANSACTIONS, Metric.SKIPPED_TRANSACTIONS));
    }
    return counted;
  }

  /** Draws from the seed in pgbench's order, so that each client gets the values it would there. */
  @Override
  public List<Client> connect(long seed, Wires wires) throws SQLException {
    Prng seeds = new Prng(seed);
    List<Scope> scopes =
        Stream.generate(() -> new Scope(new Prng(seeds.nextLong()))).limit(clientCount).toList();
    long defaultSeed = seeds.nextLong();
    clients.clear();
    for (Scope scope : scopes) {
      int number = clients.size();
      Map.of("scale", 1, "client_id", number, "default_seed", defaultSeed, "random_seed", seed)
          .forEach((name, value) -> scope.variable(name).set(Value.of(value.longValue())));
      job.variables().forEach((name, text) -> scope.variable(name).set(text));
      clients.add(
          new ScriptClient(
              number, job, scripts, scope, new Prng(seeds.nextLong()), wires.open(job.protocol())));
    }
    return clients.stream().map(client -> new Client(client.wire(), client::run)).toList();
  }

  @Override
  public Optional<String> explain() {
    return plans().text();
  }

  QueryPlans plans() {
    return new QueryPlans(job.protocol(), scripts, clients);
  }

  /** A timed mix. Once inspected, each script has its buffer, WAL and temporary counts. */
  static final class Mix extends ScriptWork {
    private final Map<Integer, Metrics> counts = new HashMap<>();

    Mix(Scripts job, int clients) {
      super(job, clients);
    }

    @Override
    public void inspect() {
      QueryPlans plans = plans();
      IntStream.range(0, scripts().size())
          .forEach(script -> counts.put(script, plans.counts(script)));
    }

    @Override
    public List<ScriptFigures> figures(Tally tally) {
      List<ScriptFigures> figures = new ArrayList<>();
      for (ScriptFigures script : tally.figures()) {
        figures.add(
            new ScriptFigures(
                script.name(),
                script.metrics().with(counts.getOrDefault(figures.size(), Metrics.NONE)),
                script.statements(),
                null));
      }
      return figures;
    }
  }

  /** One script, executed again and again. */
  static final class Repeated extends ScriptWork {
    Repeated(Scripts job, int clients) {
      super(job, clients);
    }

    @Override
    public @Nullable Long rows() {
      return clients.getFirst().wire().rows();
    }
  }
}
