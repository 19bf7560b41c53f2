package io.pgtrial.service.results;

import io.pgtrial.api.run.TrialSample;
import io.pgtrial.service.warehouse.JsonRows;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads trials' samples from the warehouse. */
@Repository
public class Samples {
  private final JdbcClient jdbc;

  Samples(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public List<TrialSample> of(long trial, int afterSecond) {
    return jdbc.sql(
            """
            SELECT to_jsonb(sample) FROM (
                SELECT s.*, workload, scenario, variant, host, round
                FROM reporting.samples s JOIN warehouse.trials USING (trial_id)
                WHERE trial_id = ? AND second > ?
            ) sample ORDER BY second
            """)
        .params(trial, afterSecond)
        .query(JsonRows.as(TrialSample.class))
        .list();
  }
}
