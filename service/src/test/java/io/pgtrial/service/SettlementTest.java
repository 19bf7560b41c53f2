package io.pgtrial.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.run.IoFinding;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.service.overload.ConcurrencyLimit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

class SettlementTest extends ServiceTestBase {
  private final FakeAgent agent = agent("a");

  @Test
  void settlementThatIsStuckDelaysNoOtherRunsTimeoutOrLeaseExpiry() throws SQLException {
    String stuck = submit(plan("").replace("name: scan\n", "name: " + pool + "\n"));
    agent.lease();
    agent.sendRound(1, 20, 10);

    try (Connection history = SERVICE.getBean(DataSource.class).getConnection()) {
      history.setAutoCommit(false);
      history
          .createStatement()
          .execute("SELECT pg_advisory_xact_lock(hashtext('history'), hashtext('" + pool + "'))");
      agent.end(Ending.COMPLETED);
      await()
          .until(
              () ->
                  WAREHOUSE
                      .sql("SELECT count(*) > 0 FROM pg_locks WHERE NOT granted")
                      .query(Boolean.class)
                      .single());
      String abandoned = submit();
      agent.lease();
      agent.heartbeat();
      WAREHOUSE
          .sql(
              "UPDATE control.assignments SET lease_expires_at = clock_timestamp() WHERE run_id = ?::uuid")
          .param(abandoned)
          .update();

      assertThat(awaitReport(submit(plan("timeout: 1ms"))).run().reason()).contains("timeout");
      await()
          .until(
              () ->
                  admin
                      .run(abandoned, Duration.ZERO)
                      .progress()
                      .activity()
                      .contains("to come back"));
      assertThat(admin.run(stuck, Duration.ZERO).status()).isEqualTo(RunStatus.RUNNING);
      history.rollback();
    }

    assertThat(awaitReport(stuck).run().outcome()).isEqualTo(Outcome.PASSED);
  }

  @Test
  void settlementThatKeepsFailingBacksOffAndThenEndsItsRunWithAnError() {
    String run = submit();
    agent.lease();
    agent.sendRound(1, 20, 10);
    WAREHOUSE
        .sql("UPDATE warehouse.trials SET histogram = 'damaged' WHERE run_id = ?::uuid")
        .param(run)
        .update();
    agent.end(Ending.COMPLETED);

    List<Double> pauses =
        Stream.generate(
                () -> await().until(() -> skipPause(run), Optional::isPresent).orElseThrow())
            .limit(4)
            .toList();

    Report report = awaitReport(run);
    assertThat(pauses.getFirst()).isLessThanOrEqualTo(2);
    assertThat(pauses.getLast()).isBetween(8.0, 16.0);
    assertThat(report.run().outcome()).isEqualTo(Outcome.ERROR);
    assertThat(report.run().reason()).startsWith("the service could not work out the results");
    assertThat(report.trials()).hasSize(2);
  }

  @Test
  void callerWhoDoesNotReadAReportHoldsUpNoOther() throws IOException {
    String run = submit();
    agent.lease();
    agent.flags = List.of("x".repeat(4_000_000));
    IntStream.rangeClosed(1, 3).forEach(round -> agent.send(agent.valid(round, "pg17", 10)));

    try (Socket reader = new Socket()) {
      reader.setReceiveBufferSize(1024);
      reader.connect(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), PgtrialService.port(SERVICE)));
      reader
          .getOutputStream()
          .write(
              ("GET /api/v1/runs/"
                      + run
                      + "/report HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
                      + ADMIN_TOKEN
                      + "\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(reader.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");

      await()
          .until(
              () -> {
                ConcurrencyLimit.REPORTS.acquire(Integer.MAX_VALUE).close();
                return true;
              });
    }
  }

  @Test
  void sentenceThatAnEarlierReleaseStoredOnAsynchronousIoGetsItsFinding() throws IOException {
    String run = submit();
    agent.lease();
    agent.sendRound(1, 20, 10);
    agent.end(Ending.COMPLETED);
    awaitReport(run);
    WAREHOUSE
        .sql(
            "UPDATE warehouse.comparisons SET why = why - 'asynchronous_io_finding' || jsonb_build_object('asynchronous_io', ?::text) WHERE run_id = ?::uuid")
        .params(
            "The gain is not from overlapping reads of the device: the host was CPU-bound, with its cores 99% busy.",
            run)
        .update();

    WAREHOUSE
        .sql(new ClassPathResource("db/migration/V18__io_findings.sql").getContentAsString(UTF_8))
        .update();

    assertThat(awaitReport(run).findings().comparisons().getFirst().why().asynchronousIoFinding())
        .isEqualTo(new IoFinding(IoFinding.Cause.HOST_CPU_BOUND, true));
  }

  /** Makes the next try due, and returns how many seconds it was away. */
  private static Optional<Double> skipPause(String run) {
    return WAREHOUSE
        .sql(
            "UPDATE control.runs SET next_settlement_at = NULL WHERE run_id = ?::uuid AND next_settlement_at IS NOT NULL RETURNING extract(epoch FROM old.next_settlement_at - now())")
        .param(run)
        .query(Double.class)
        .optional();
  }
}
