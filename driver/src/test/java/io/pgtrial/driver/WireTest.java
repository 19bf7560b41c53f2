package io.pgtrial.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Job;
import io.pgtrial.sql.Protocol;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class WireTest {
  @AutoClose private final TestServer server = new TestServer();

  WireTest() throws IOException, SQLException {}

  @ParameterizedTest
  @CsvSource({"Asia/Kolkata, 05:30:00+05:30", "GMT+3, 21:00:00-03", "<+04>-04, 04:00:00+04"})
  void sessionReturnsToItsOwnZoneAndOrderOfDatesAfterADiscard(String zone, String time)
      throws SQLException {
    String jvmZone = TimeZone.getDefault().getID();
    try (Wire wire =
        Wire.open(
            server.endpoint().with(Map.of("timezone", zone, "datestyle", "iso, dmy")),
            Protocol.SIMPLE)) {
      wire.execute("SET timezone = 'Europe/Oslo'; SET DateStyle = MDY");
      wire.execute("DISCARD ALL");

      assertThat(wire.column("SELECT to_timestamp(0)::timetz")).containsExactly(time);
      assertThat(wire.column("SELECT '01/02/2026'::date")).containsExactly("2026-02-01");
    }
    assertThat(TimeZone.getDefault().getID()).isEqualTo(jvmZone);
  }

  @Test
  void datesArePrintedInAnyStyle() throws SQLException {
    try (Wire wire =
        Wire.open(server.endpoint().with(Map.of("datestyle", "SQL, DMY")), Protocol.SIMPLE)) {
      assertThat(wire.column("SELECT date '2026-02-01'")).containsExactly("01/02/2026");
      wire.execute("SET DateStyle = German");
      assertThat(wire.column("SELECT date '2026-02-01'")).containsExactly("01.02.2026");
    }
  }

  @Test
  @Timeout(60)
  void queryThatSwallowsItsCancelTimesOutAndTheOthersGoOn() throws Exception {
    server.reset(
        """
        CREATE FUNCTION swallow(times int) RETURNS int LANGUAGE plpgsql AS $$BEGIN
          FOR i IN 1..times LOOP
            BEGIN PERFORM pg_sleep(600); EXCEPTION WHEN query_canceled THEN NULL; END;
          END LOOP;
          RETURN 1;
        END$$
        """);
    Job job =
        TestServer.job(
            "type: queries, statement_timeout: 500ms, queries: [{name: endless, text: SELECT swallow(9)}, {name: once, text: SELECT swallow(1)}, {name: fine, text: SELECT 1}]");

    Engine engine = new Engine(job, 1);
    try {
      engine.connect(server.endpoint());
      engine.inspect();
      while (!engine.measure(Slice.whole(1), _ -> {}).last()) {
        // Each call measures one query.
      }
      List<ScriptFigures> queries = engine.result().scripts();

      assertThat(queries)
          .extracting(query -> query.query().error())
          .containsExactly(
              "it ran past the statement_timeout of 500ms",
              "it ran past the statement_timeout of 500ms",
              null);
      assertThat(server.query("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
          .isEmpty();
    } finally {
      engine.disconnect();
    }
  }
}
