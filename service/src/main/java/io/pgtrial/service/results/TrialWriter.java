package io.pgtrial.service.results;

import io.pgtrial.api.Json;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.launch.Secrets;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.service.web.Refusal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Writes trials and samples. The caller holds the transaction and the assignment's lock. */
@Repository
public class TrialWriter {
  private static final String BROKEN_ROUND = "the agent broke off before this round was finished";

  /**
   * Where a batch came from.
   *
   * @param late the attempt has been given up, so its trials are kept but cannot count
   */
  public record Origin(UUID run, UUID assignment, int attempt, String host, boolean late) {}

  private final JdbcClient jdbc;

  TrialWriter(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public void store(Origin origin, Batch batch) {
    for (TrialUpdate trial : batch.trials()) {
      insert(origin, trial);
      if (trial.end() != null) {
        finish(origin, trial, trial.end());
      }
    }
    if (!batch.samples().isEmpty()) {
      insert(origin, batch.samples());
    }
  }

  /** Marks an assignment's trials of this round and later invalid, as they are to be run again. */
  public void abandonFrom(UUID assignment, int round) {
    jdbc.sql(
            """
            UPDATE warehouse.trials
            SET abandoned = true, status = 'invalid', reason = concat_ws('; ', ?::text, reason)
            WHERE assignment_id = ? AND round >= ? AND NOT abandoned
            """)
        .params(BROKEN_ROUND, assignment, round)
        .update();
  }

  /** Marks the trials that were still running when their run ended invalid. */
  public void abandonRunning(UUID run) {
    jdbc.sql(
            """
            UPDATE warehouse.trials
            SET abandoned = true, status = 'invalid', reason = 'the run ended before this trial did'
            WHERE run_id = ? AND status = 'running'
            """)
        .param(run)
        .update();
  }

  private void insert(Origin origin, TrialUpdate trial) {
    jdbc.sql(
            """
            INSERT INTO warehouse.trials (
                run_id, assignment_id, attempt, host, abandoned, status, reason,
                number, workload, scenario, variant, round, clients, rate, cache, started_at)
            SELECT :run, :assignment, :attempt, :host, :late,
                   CASE WHEN :late THEN 'invalid' ELSE 'running' END, CASE WHEN :late THEN :broken END,
                   number, workload, scenario, variant, round, clients, rate, cache, started_at
            FROM jsonb_populate_record(NULL::warehouse.trials, :trial::jsonb)
            WHERE NOT EXISTS (
                SELECT FROM warehouse.trials
                WHERE assignment_id = :assignment AND attempt = :attempt AND number = :number)
            """)
        .param("run", origin.run())
        .param("assignment", origin.assignment())
        .param("attempt", origin.attempt())
        .param("host", origin.host())
        .param("late", origin.late())
        .param("broken", BROKEN_ROUND)
        .param("number", trial.number())
        .param("trial", Json.write(trial))
        .update();
  }

  private void finish(Origin origin, TrialUpdate trial, TrialEnd end) {
    if (end.status() == TrialStatus.RUNNING || trial.endedAt() == null) {
      throw Refusal.badRequest(
          "trial " + trial.number() + " has an end, so it needs ended_at and a final status");
    }
    jdbc.sql(
            """
            UPDATE warehouse.trials
            SET status = CASE WHEN abandoned THEN status ELSE :status END,
                reason = CASE WHEN abandoned THEN reason ELSE :reason END,
                metrics = :metrics::jsonb, evidence = :evidence::jsonb, scripts = :scripts::jsonb,
                io = :io::jsonb, waits = :waits::jsonb,
                setting_set = :settings, histogram = decode(:histogram, 'base64'), ended_at = :endedAt
            WHERE assignment_id = :assignment AND attempt = :attempt AND number = :number AND ended_at IS NULL
            """)
        .param("status", end.status().toString())
        .param("reason", end.reason())
        .param("metrics", Json.write(end.metrics()))
        .param("evidence", Json.write(end.evidence()))
        .param("scripts", Json.write(end.scripts()))
        .param("io", Json.write(end.io()))
        .param("waits", Json.write(end.waits()))
        .param("settings", end.settings().isEmpty() ? null : settingSet(end.settings()))
        .param("histogram", end.histogram() == null ? null : readable(end.histogram()))
        .param("endedAt", trial.endedAt().atOffset(ZoneOffset.UTC))
        .param("assignment", origin.assignment())
        .param("attempt", origin.attempt())
        .param("number", trial.number())
        .update();
  }

  /** A histogram that could not be merged would keep its run from ever ending. */
  private static String readable(String histogram) {
    try {
      return Latencies.encode(Latencies.decode(histogram));
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest("a trial's histogram is " + e.getMessage());
    }
  }

  private String settingSet(Map<String, String> settings) {
    String json = Json.write(new TreeMap<>(settings));
    String sha256 = Secrets.sha256(json);
    jdbc.sql("INSERT INTO warehouse.setting_sets VALUES (?, ?::jsonb) ON CONFLICT DO NOTHING")
        .params(sha256, json)
        .update();
    return sha256;
  }

  private void insert(Origin origin, List<Sample> samples) {
    int stored =
        jdbc.sql(
                """
                INSERT INTO warehouse.samples (
                    trial_id, second, sampled_at, duration_ms, transactions, failed_transactions,
                    latency_mean_ms, latency_p50_ms, latency_p99_ms, latency_max_ms)
                SELECT t.trial_id, s.second, s.sampled_at, s.duration_ms, s.transactions, s.failed_transactions,
                       s.latency_mean_ms, s.latency_p50_ms, s.latency_p99_ms, s.latency_max_ms
                FROM jsonb_array_elements(?::jsonb) sample
                CROSS JOIN jsonb_populate_record(NULL::warehouse.samples, sample) s
                JOIN warehouse.trials t
                    ON t.assignment_id = ? AND t.attempt = ? AND t.number = (sample -> 'trial')::integer
                """)
            .params(Json.write(samples), origin.assignment(), origin.attempt())
            .update();
    if (stored < samples.size()) {
      throw Refusal.badRequest("a sample names a trial that this attempt has not started");
    }
  }
}
