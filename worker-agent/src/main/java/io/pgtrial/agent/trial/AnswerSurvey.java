package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.run.AnswerFinding;
import io.pgtrial.api.run.Checked;
import io.pgtrial.driver.answers.AnswerCheck;
import io.pgtrial.driver.answers.Side;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.During;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Query;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Schedule;
import io.pgtrial.plan.Variant;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Compares one scenario's answers between its variants, once and before any of its trials. */
final class AnswerSurvey {
  /** A {@code sql} workload without a timeout may take as long as PostgreSQL can count. */
  private static final Duration NO_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);

  /** A visit executes each query several times, so it gets the timeout of several trials. */
  private static final int TRIALS_TO_A_VISIT = 3;

  private final Plan plan;
  private final Scenario scenario;
  private final Preparation preparation;
  private final List<Query> queries;
  private final Duration timeout;

  AnswerSurvey(Plan plan, Scenario scenario, Preparation preparation) {
    this.plan = plan;
    this.scenario = scenario;
    this.preparation = preparation;
    this.queries = scenario.job().statements().answering();
    this.timeout =
        scenario
            .job()
            .statements()
            .timeout()
            .orElse(requireNonNullElse(scenario.timeout(), NO_TIMEOUT));
  }

  /** Whether anything would read the findings: a comparison, or a gate. */
  boolean isNeeded() {
    return !queries.isEmpty()
        && (preparation.supportedVariants(scenario).size() > 1
            || plan.gates().stream()
                .map(gate -> gate.scenario().title())
                .anyMatch(scenario.title()::equals));
  }

  /**
   * Returns the findings on each variant, by its name. Where the baseline cannot run, the first
   * variant that can stands in for it.
   */
  Map<String, AnswerFindings> run() throws InterruptedException {
    List<Variant> variants = preparation.supportedVariants(scenario);
    if (variants.isEmpty()) {
      return Map.of();
    }
    Variant reference = variants.contains(plan.baseline()) ? plan.baseline() : variants.getFirst();
    ServerSide baseline = new ServerSide(reference, null);
    Map<String, ServerSide> others = new LinkedHashMap<>();
    for (Variant variant : variants) {
      During during = undoableDuring(variant);
      if (!variant.equals(reference) || during != null) {
        others.put(variant.name(), new ServerSide(variant, during));
      }
    }
    AnswerCheck check = new AnswerCheck(queries, timeout, baseline.setup.sendsRows());
    check.run(baseline, List.copyOf(others.values()));

    Map<String, AnswerFindings> all = new HashMap<>();
    for (Variant variant : variants) {
      ServerSide side = others.get(variant.name());
      all.put(
          variant.name(),
          new AnswerFindings(
              queries.stream().map(query -> finding(check, baseline, side, query)).toList()));
    }
    return all;
  }

  private static AnswerFindings.OfQuery finding(
      AnswerCheck check, ServerSide baseline, @Nullable ServerSide side, Query query) {
    AnswerFinding finding = side == null ? check.onBaseline(query) : check.on(side, query);
    Optional<String> error =
        finding.checked().contains(Checked.NOT_CHECKED)
            ? baseline.failure.or(() -> side == null ? Optional.empty() : side.failure)
            : side == null ? Optional.empty() : check.error(side, query);
    return new AnswerFindings.OfQuery(query.name(), finding, error.orElse(null));
  }

  /** Returns the variant's SQL of {@code during}, if the next restore would undo it. */
  private @Nullable During undoableDuring(Variant variant) {
    boolean isInPlace = preparation.testbed(scenario, variant).profile().roles() == null;
    return scenario.job().stop().timed()
            && scenario.dataset().reset() == Dataset.Reset.ALWAYS
            && !isInPlace
        ? variant.during()
        : null;
  }

  /**
   * A variant's server. Its answers are taken after its SQL of {@code during}, if that is given.
   */
  private final class ServerSide implements Side {
    private final TrialSetup setup;
    private final @Nullable During during;
    private Optional<String> failure = Optional.empty();

    ServerSide(Variant variant, @Nullable During during) {
      this.during = during;
      this.setup =
          preparation.setup(
              new Schedule.Entry(0, scenario, variant, 0),
              preparation.testbed(scenario, variant),
              new Pace.Whole(null));
    }

    @Override
    public boolean changesSchema() {
      return during != null
          || !setup.variant().setup().statements().equals(plan.baseline().setup().statements());
    }

    @Override
    public void visit(Visit visit) throws InterruptedException {
      onServer(
          setup::testbed,
          server -> {
            if (during != null) {
              server
                  .workload()
                  .with(setup.sessionOfOwner())
                  .execute(during.statements().toArray(String[]::new));
            }
            visit.at(inUtc(server.workload()).with(setup.session()));
          });
    }

    @Override
    public void visitEmpty(Visit visit) throws InterruptedException {
      onServer(
          () -> preparation.empty(plan.variant(setup.variant().name())),
          server -> visit.at(inUtc(server.workload()).with(setup.configuration().custom())));
    }

    private void onServer(Callable<Testbed> testbed, ServerWork work) throws InterruptedException {
      Duration limit = scenario.timeout();
      try {
        new TimeLimit(limit == null ? null : limit.multipliedBy(TRIALS_TO_A_VISIT))
            .run(() -> use(testbed.call(), work));
      } catch (TimeoutException _) {
        failed("that ran past the workload's timeout");
      } catch (ExecutionException e) {
        failed(AssignmentRunner.explain(requireNonNullElse(e.getCause(), e)));
      }
    }

    private void failed(String cause) {
      failure =
          Optional.of(
              "its answer could not be taken on %s: %s".formatted(setup.variant().name(), cause));
    }

    private Testbed use(Testbed testbed, ServerWork work) throws IOException, SQLException {
      testbed.restore();
      try (TestedServer server = testbed.start(setup.settings())) {
        try {
          work.on(server);
        } catch (SQLException | RuntimeException e) {
          server.abandon(Thread.currentThread().isInterrupted() ? new InterruptedException() : e);
          throw e;
        }
      }
      return testbed;
    }
  }

  private interface ServerWork {
    void on(TestedServer server) throws SQLException;
  }

  /** The driver's sessions are in UTC unless the database says otherwise, and these must be too. */
  private static Endpoint inUtc(Endpoint endpoint) {
    return endpoint.with(Map.of("timezone", "UTC"));
  }
}
