package io.pgtrial.driver;

import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.benchmarks.MicroBenchmark;
import io.pgtrial.benchmarks.Workbench;
import io.pgtrial.driver.evaluation.Evaluator;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.driver.evaluation.Variable;
import io.pgtrial.driver.jdbc.Parameterized;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Job;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.Protocol;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullUnmarked;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * All that our own code does for one select-only transaction in prepared mode, part by part. It is
 * in the driver's package so that it measures the real classes.
 */
@NullUnmarked
public class HotPathBenchmark extends MicroBenchmark {
  private Workbench bench;
  private TestedServer target;
  private Wire wire;
  private Variable account;
  private Evaluator expression;
  private SqlStep step;
  private Parameterized statement;
  private Tally tally;

  @Setup
  public void connect() throws IOException, SQLException {
    Job job = Workbench.scenario("type: select-only, protocol: prepared").job();
    ParsedScript script = Work.of(job).scripts().getFirst();
    Scope scope = new Scope(new Prng(1));
    scope.variable("scale").set("10");
    account = scope.variable("aid");
    expression = scope.compile(((Command.Assign) script.commands().getFirst()).value());
    step = new SqlStep(0, script.statements().getFirst(), List.of(account));
    tally = new Tally(job, Work.of(job), true);

    // Parameters belong to a connection, although binding them sends nothing.
    bench = new Workbench();
    target = bench.start(Dataset.EMPTY, Map.of());
    wire = Wire.open(target.workload(), Protocol.PREPARED);
    statement = wire.parameterize(script.statements());
    expression();
  }

  @TearDown
  public void disconnect() throws IOException, SQLException {
    wire.close();
    target.close();
    bench.close();
  }

  @Benchmark
  public void expression() {
    account.set(expression.evaluate());
  }

  @Benchmark
  public void binding() throws SQLException {
    step.bind(statement);
  }

  /** Records one transaction, including the three readings of the clock that this takes. */
  @Benchmark
  public void recording() {
    long begin = System.nanoTime();
    tally.script(0).statement(0).succeeded(System.nanoTime() - begin);
    tally.succeeded(0, 0, begin, begin, System.nanoTime());
  }
}
