package io.pgtrial.driver;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.driver.lockstep.OneCpu;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Queries;
import io.pgtrial.plan.Query;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The work of clients that execute the user's queries. After a restart of the server, the queries
 * resume where they left off.
 */
abstract sealed class QueryWork implements Work {
  private final Queries job;
  private final int clientCount;
  private final boolean cold;
  final List<Wire> wires = new ArrayList<>();
  final List<QueryRun> runs = new ArrayList<>();

  QueryWork(Queries job, int clientCount, boolean cold) {
    this.job = job;
    this.clientCount = clientCount;
    this.cold = cold;
  }

  /** Does one client's work in a phase, and reports how many transactions that was. */
  abstract void run(int client, Wire wire, Prng random, Phase phase);

  /** Each query keeps its own figures, since a histogram for each would take too much memory. */
  @Override
  public List<ParsedScript> scripts() {
    return List.of(ParsedScript.named("queries"));
  }

  @Override
  public List<Client> connect(long seed, Wires source) throws SQLException {
    wires.clear();
    Prng seeds = new Prng(seed);
    List<Client> clients = new ArrayList<>();
    while (clients.size() < clientCount) {
      int number = clients.size();
      Wire wire = source.open(Protocol.SIMPLE);
      Prng random = new Prng(seeds.nextLong());
      wire.limitEachMessageTo(job.statementTimeout());
      wires.add(wire);
      clients.add(
          new Client(
              wire,
              phase -> {
                long first = phase.now();
                run(number, wire, random, phase);
                phase.worked(first, phase.now());
              }));
    }
    while (runs.size() < job.queries().size()) {
      runs.add(
          new QueryRun(
              job.queries().get(runs.size()), job.statementTimeout(), cold, wires.getFirst()));
    }
    return clients;
  }

  @Override
  public void inspect() {
    runs.forEach(run -> run.inspect(wires.getFirst()));
  }

  /** Each list of values that failed and was taken out of the trial is one failed transaction. */
  @Override
  public Metrics complete(Metrics measured) {
    return measured
        .without(Metric.ROWS_RETURNED)
        .with(
            Metric.FAILED_TRANSACTIONS,
            measured.count(Metric.FAILED_TRANSACTIONS)
                + runs.stream().mapToInt(QueryRun::dropped).sum());
  }

  @Override
  public List<ScriptFigures> figures(Tally tally) {
    return runs.stream().map(QueryRun::figures).toList();
  }

  @Override
  public List<String> flags() {
    return runs.stream().anyMatch(QueryRun::wouldBeCompiled)
        ? List.of(Evidence.NOT_COMPILED)
        : List.of();
  }

  static void record(int client, QueryRun.Attempt attempt, Phase phase) {
    long end = phase.now();
    long begin = end - attempt.nanos();
    if (attempt.sqlState() == null) {
      phase.tally.succeeded(client, 0, begin, begin, end);
    } else {
      ScriptTally tally = phase.tally.script(0);
      tally.count(Metric.FAILED_TRANSACTIONS);
      Optional.ofNullable(Tally.CONFLICTS.get(attempt.sqlState())).ifPresent(tally::count);
      phase.tally.gaveUpAfter(attempt.nanos());
    }
  }

  /** Measures the next query in each phase. */
  static final class OneByOne extends QueryWork {
    private final boolean focused;
    private int next;

    OneByOne(Job.QueryList job) {
      super(job.statements(), 1, job.cold());
      this.focused = job.focused();
    }

    @Override
    void run(int client, Wire wire, Prng random, Phase phase) {
      runs.get(next++)
          .measure(wire, took -> record(client, new QueryRun.Attempt(took, null), phase));
      phase.ended(client, 1, 0);
    }

    @Override
    public void runInStep(List<Partner> partners, RandomGenerator random, DoubleConsumer progress) {
      List<QueryWork> works = partners.stream().map(each -> (QueryWork) each.work()).toList();
      try (OneCpu cpu = new OneCpu(random.nextInt())) {
        works.forEach(work -> cpu.admit(work.wires.getFirst()));
        for (int index = 0; index < runs.size(); index++) {
          List<QueryRun.Turn> turns = new ArrayList<>();
          for (QueryWork work : works) {
            LongConsumer executions = partners.get(turns.size()).executions();
            turns.add(new QueryRun.Turn(work.runs.get(index), work.wires.getFirst(), executions));
          }
          QueryRun.measureInStep(turns, random);
          progress.accept((index + 1.0) / runs.size());
        }
      }
    }

    @Override
    public boolean hasStatementsLeft() {
      return next < runs.size();
    }

    /**
     * The elapsed time is the sum of the times of the queries that work, each multiplied by its
     * weight.
     */
    @Override
    public Metrics complete(Metrics measured) {
      return super.complete(measured)
          .with(
              Metric.ELAPSED_MS,
              runs.stream()
                  .mapToDouble(
                      run ->
                          run.query.weight()
                              * run.figures().metrics().get(Metric.ELAPSED_MS).orElse(0.0))
                  .sum());
    }

    @Override
    public List<String> flags() {
      return Stream.concat(super.flags().stream(), Stream.of(Evidence.FOCUSED).filter(_ -> focused))
          .toList();
    }
  }

  /** Draws queries by their weights until the phase is over. */
  static final class Mix extends QueryWork {
    private final double[] cumulativeWeights;

    Mix(Job.QueryMix job) {
      super(job.statements(), job.clients(), false);
      cumulativeWeights = job.statements().queries().stream().mapToDouble(Query::weight).toArray();
      Arrays.parallelPrefix(cumulativeWeights, Double::sum);
    }

    @Override
    void run(int client, Wire wire, Prng random, Phase phase) {
      long done = 0;
      long early = 0;
      // A query's timeouts in a row are one stall, which would otherwise seem as short as the
      // timeout.
      Map<QueryRun, Long> waitingSince = new HashMap<>();
      for (long now = phase.now();
          !phase.isOver(now) && runs.stream().anyMatch(QueryRun::works);
          now = phase.now()) {
        QueryRun run = choose(random);
        if (run.works()) {
          QueryRun.Attempt attempt = run.executeOnce(wire, random, phase.tally.counts);
          record(client, attempt, phase);
          if (attempt.timedOut()) {
            long end = phase.now();
            phase.tally.gaveUpAfter(
                end - waitingSince.computeIfAbsent(run, _ -> end - attempt.nanos()));
          } else if (!waitingSince.isEmpty()) {
            waitingSince.remove(run);
          }
          done++;
          early += now < phase.middleNanos ? 1 : 0;
        }
      }
      phase.ended(client, done, (double) early);
    }

    private QueryRun choose(Prng random) {
      double point =
          cumulativeWeights[runs.size() - 1]
              * (double) random.upTo(Integer.MAX_VALUE - 1)
              / Integer.MAX_VALUE;
      int found = Arrays.binarySearch(cumulativeWeights, point);
      return runs.get(found < 0 ? -found - 1 : found);
    }
  }
}
