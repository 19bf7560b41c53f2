package io.pgtrial.service.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.history.History;
import io.pgtrial.api.plan.Against;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import io.pgtrial.launch.Secrets;
import io.pgtrial.service.results.TrialSet;
import io.pgtrial.service.warehouse.JsonRows;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Adds runs to their series, and keeps the stored change points in step. The caller holds a
 * transaction.
 */
@Repository
public class HistoryWriter {
  record Measured(UUID runId, double value, Circumstances circumstances) {}

  private final JdbcClient jdbc;

  HistoryWriter(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Adds a point for each set that has a valid trial. An imported run has no plan. */
  public void add(
      UUID run,
      String name,
      @Nullable Plan plan,
      Instant measuredAt,
      List<TrialSet> all,
      Map<String, Host> hosts) {
    lock(name);
    for (TrialSet set : all) {
      List<Trial> valid = set.valid();
      if (!valid.isEmpty() && !set.mixesSlicedAndWhole()) {
        Evidence evidence = valid.getFirst().evidence();
        Circumstances circumstances =
            Circumstances.of(
                hosts.get(set.host()),
                evidence,
                plan == null
                    ? null
                    : PlanFingerprint.of(plan, set.workload(), set.scenario(), set.variant()));
        long id = seriesId(name, set);
        jdbc.sql(
                "INSERT INTO warehouse.points (series_id, run_id, measured_at, value, trials, circumstances) VALUES (?, ?, ?, ?, ?, ?::jsonb)")
            .params(
                id,
                run,
                measuredAt.atOffset(ZoneOffset.UTC),
                set.geometricMean(valid),
                valid.size(),
                Json.write(circumstances))
            .update();
        upgradeFingerprints(id, set);
        findChanges(id);
      }
    }
  }

  /**
   * The latest values of the series that the set is about to join, from runs that are not excluded.
   */
  public List<Double> earlierValues(String plan, TrialSet set, Against against) {
    return set.valid().isEmpty()
        ? List.of()
        : jdbc.sql(
"""
SELECT value FROM warehouse.series JOIN warehouse.points p USING (series_id) JOIN control.runs r USING (run_id)
WHERE sha256 = ? AND NOT r.excluded AND r.labels @> ?::jsonb
ORDER BY measured_at DESC, p.position DESC LIMIT ?
""")
            .params(seriesHash(plan, set), Json.write(against.labels()), against.last())
            .query((row, _) -> row.getDouble(1))
            .list();
  }

  /** Detects change points again after a run has been excluded or included. */
  public void reconsider(UUID run, String plan) {
    lock(plan);
    jdbc.sql("SELECT series_id FROM warehouse.points WHERE run_id = ?")
        .param(run)
        .query((row, _) -> row.getLong(1))
        .list()
        .forEach(this::findChanges);
  }

  /** The first point of each new level, by its run. */
  static Map<UUID, History.Change> changes(List<Measured> points) {
    List<Circumstances> circumstances = points.stream().map(Measured::circumstances).toList();
    return ChangePoints.in(points.stream().mapToDouble(Measured::value).toArray()).stream()
        .collect(
            toMap(
                step -> points.get(step.index()).runId(),
                step -> Circumstances.explain(step, circumstances)));
  }

  /**
   * Serialises the runs of one plan that end together, since each would otherwise miss the other's
   * point.
   */
  private void lock(String plan) {
    jdbc.sql("SELECT pg_advisory_xact_lock(hashtext('history'), hashtext(?))")
        .param(plan)
        .query(_ -> {});
  }

  private long seriesId(String plan, TrialSet set) {
    return jdbc.sql(
            """
            INSERT INTO warehouse.series (sha256, plan, workload, scenario, variant, host, dataset_version, metric, interleaved, emulated)
            VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?)
            ON CONFLICT (sha256) DO UPDATE SET plan = excluded.plan
            RETURNING series_id
            """)
        .param(seriesHash(plan, set))
        .params(seriesNames(plan, set))
        .param(set.hasSlicedTrial())
        .param(set.emulated())
        .query(Long.class)
        .single();
  }

  /** The names together can be too long for an index, so their hash is a series' key. */
  private static String seriesHash(String plan, TrialSet set) {
    return Secrets.sha256(
        Json.write(seriesNames(plan, set))
            + (set.hasSlicedTrial() ? " interleaved" : "")
            + (set.emulated() == null ? "" : " emulating " + set.emulated()));
  }

  /** Returns the names that identify a set's series. The set must have a valid trial. */
  private static List<String> seriesNames(String plan, TrialSet set) {
    return List.of(
        plan,
        set.workload(),
        set.scenario(),
        set.variant(),
        set.host(),
        requireNonNullElse(set.valid().getFirst().evidence().dataset(), ""),
        set.metric().toString());
  }

  /**
   * Recomputes the fingerprints that an earlier release stored, so that new ones can be compared
   * with them.
   */
  private void upgradeFingerprints(long series, TrialSet set) {
    List<UUID[]> runsByPlan =
        jdbc.sql(
                """
                SELECT array_agg(run_id) FROM warehouse.points JOIN control.runs USING (run_id)
                WHERE series_id = ? AND NOT starts_with(circumstances ->> 'plan', ?)
                GROUP BY plan
                """)
            .params(series, PlanFingerprint.VERSION)
            .query((row, _) -> (UUID[]) row.getArray(1).getArray())
            .list();
    for (UUID[] runs : runsByPlan) {
      Plan plan =
          Plan.parse(
              jdbc.sql("SELECT plan FROM control.runs WHERE run_id = ?")
                  .param(runs[0])
                  .query(String.class)
                  .single());
      jdbc.sql(
              "UPDATE warehouse.points SET circumstances = circumstances || jsonb_build_object('plan', ?) WHERE series_id = ? AND run_id = ANY (?)")
          .params(
              PlanFingerprint.of(plan, set.workload(), set.scenario(), set.variant()), series, runs)
          .update();
    }
  }

  private void findChanges(long series) {
    List<Measured> points =
        jdbc.sql(
                "SELECT to_jsonb(p) FROM warehouse.points p JOIN control.runs r USING (run_id) WHERE series_id = ? AND NOT r.excluded ORDER BY measured_at, p.position")
            .param(series)
            .query(JsonRows.as(Measured.class))
            .list();
    jdbc.sql(
            "UPDATE warehouse.points SET change = :changes::jsonb -> run_id::text WHERE series_id = :series AND change IS DISTINCT FROM :changes::jsonb -> run_id::text")
        .param("changes", Json.write(changes(points)))
        .param("series", series)
        .update();
  }
}
