package io.pgtrial.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.plan.Job;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class WireTest {
  @AutoClose private final TestServer server = new TestServer();

  WireTest() throws IOException, SQLException {}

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
