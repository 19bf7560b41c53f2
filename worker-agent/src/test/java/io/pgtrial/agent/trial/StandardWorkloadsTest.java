package io.pgtrial.agent.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Queries;
import io.pgtrial.plan.Query;
import io.pgtrial.plan.Scenario;
import io.pgtrial.postgres.TestPostgres;
import io.pgtrial.sql.Protocol;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StandardWorkloadsTest {
  private static final TestHost host = new TestHost();

  @AfterAll
  static void removeTheHost() throws IOException {
    host.close();
  }

  @Test
  void orderEntryRunsItsMixAndStaysConsistentUnlessTheDataAreSpoiled() {
    host.trials(
        """
        transport: unix
        variants:
          - {name: sound, postgres: 18}
          - {name: spoiling, postgres: 18, during: {at: 0s, sql: "UPDATE warehouse SET w_ytd = w_ytd + 1; DELETE FROM order_line WHERE ol_o_id = 7 AND ol_number = 1"}, workloads: [spoiled]}
        workloads:
          - {name: mix, type: order-entry, warehouses: 2, clients: 3, protocol: prepared, transactions: 500, metric: new_orders_per_minute}
          - {name: spoiled, type: order-entry, warehouses: 2, duration: 300ms}
        """);

    TrialEnd mix = host.trial("mix", "sound");
    assertThat(mix.status()).as(mix.reason()).isEqualTo(TrialStatus.VALID);
    assertThat(mix.evidence().data().consistency()).hasSize(11).doesNotContainValue(false);
    assertThat(mix.metrics().count(Metric.FAILED_TRANSACTIONS)).isZero();
    Map<String, Long> counts =
        mix.scripts().stream()
            .collect(
                toMap(ScriptFigures::name, script -> script.metrics().count(Metric.TRANSACTIONS)));
    Map.of("new-order", 675, "payment", 645, "order-status", 60, "delivery", 60, "stock-level", 60)
        .forEach(
            (name, expected) ->
                assertThat((double) counts.get(name))
                    .as(name)
                    .isCloseTo(expected, within(3 * Math.sqrt(expected))));
    assertThat(mix.metrics().count(Metric.ROLLBACKS)).isBetween(1L, 15L);
    assertThat(mix.metrics().get(Metric.NEW_ORDERS_PER_MINUTE).orElseThrow())
        .isCloseTo(
            60 * mix.metrics().get(Metric.TPS).orElseThrow() * counts.get("new-order") / 1500,
            withinPercentage(0.1));

    assertThat(host.trial("spoiled", "sound").status()).isEqualTo(TrialStatus.VALID);
    TrialEnd spoiled = host.trial("spoiled", "spoiling");
    assertThat(spoiled.status()).isEqualTo(TrialStatus.INVALID);
    assertThat(spoiled.reason()).endsWith("1, 4, 6 and 8");
  }

  @Test
  void aLoadEndsAfterItsExecutions() {
    TrialEnd load =
        host.trials(
                "variants: [{name: v, postgres: 18}]\nworkloads: [{type: load, scale: 1, executions: 2, timeout: 1m}]")
            .getFirst();

    assertThat(load.status()).as(load.reason()).isEqualTo(TrialStatus.VALID);
    assertThat(load.metrics().count(Metric.TRANSACTIONS)).isEqualTo(2);
  }

  @Test
  void clientsReachTheServerByTheTransportThatThePlanNames() {
    host.trials(
        """
        variants: [{name: v, postgres: 17}]
        workloads:
          - {name: tcp, type: sql, query: SELECT WHERE inet_client_addr() IS NULL}
          - {name: unix, type: sql, query: SELECT WHERE inet_client_addr() IS NULL, transport: unix}
        """);

    assertThat(host.trial("tcp", "v").evidence().work().rows()).isZero();
    assertThat(host.trial("unix", "v").evidence().work().rows()).isOne();
  }

  /**
   * The generator's library has reference answers for this scale factor, which other systems
   * computed.
   */
  @Test
  void analyticsGivesTheReferenceAnswersAndStartsEachColdQueryCold() throws Exception {
    String plan =
        "variants: [{name: v, postgres: 18}]\nworkloads: [{name: w, type: analytics, scale_factor: 0.01, cache: cold}]";
    TrialEnd cold = host.trials(plan).getFirst();

    assertThat(cold.status()).as(cold.reason()).isEqualTo(TrialStatus.VALID);
    assertThat(cold.scripts())
        .hasSize(22)
        .allSatisfy(
            query -> {
              assertThat(query.metrics().count(Metric.TRANSACTIONS)).isOne();
              assertThat(query.query().queryPlan()).isNotEmpty();
              assertThat(query.query().error()).isNull();
            });
    // Shared buffers could hold all of the data, so only restarts make it be read over and over.
    assertThat(cold.metrics().count(Metric.READ_BYTES))
        .isGreaterThan(4 * cold.evidence().data().datasetBytes());

    Scenario scenario = Plan.parse("name: p\n" + plan).scenarios().getFirst();
    try (TestedServer target =
            host.resources("")
                .datasets()
                .workingCopy(
                    TestPostgres.installation("18"), true, DatasetUse.shared(scenario.dataset()))
                .start(Map.of());
        Wire wire = Wire.open(target.workload(), Protocol.SIMPLE)) {
      List<Query> queries = ((Queries) scenario.job().statements()).queries();
      for (int number = 1; number <= 22; number++) {
        List<Rows> results = new ArrayList<>();
        // The reference does not scale query 11's fraction.
        wire.execute(queries.get(number - 1).text().replace("0.0001 / 0.01", "0.0001"), results);
        assertSameRows(
            "query " + number,
            results.getFirst().values(),
            IOUtils.resourceToString("/io/trino/tpch/queries/q" + number + ".result", UTF_8)
                .lines()
                .skip(1)
                .toList());
      }
    }
  }

  /** Numbers are compared to as many decimals as the reference has. */
  private static void assertSameRows(
      String query, List<List<String>> rows, List<String> reference) {
    assertThat(rows).as(query).hasSameSizeAs(reference);
    for (int row = 0; row < rows.size(); row++) {
      String[] expected = reference.get(row).split("\\|", -1);
      for (int column = 0; column < rows.get(row).size(); column++) {
        String found = rows.get(row).get(column);
        if (expected[column].matches("-?\\d+(\\.\\d+)?")) {
          BigDecimal number = new BigDecimal(expected[column]);
          assertThat(new BigDecimal(found))
              .as(query)
              .isCloseTo(
                  number,
                  within(
                      number.scale() == 0
                          ? BigDecimal.ZERO
                          : number.ulp().max(new BigDecimal("1e-9"))));
        } else {
          assertThat(found.strip())
              .as(query)
              .isEqualTo(expected[column].strip().replace("null", ""));
        }
      }
    }
  }
}
