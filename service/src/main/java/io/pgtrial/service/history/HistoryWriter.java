package io.pgtrial.service.history;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.history.History;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.Against;
import io.pgtrial.plan.Plan;
import io.pgtrial.service.results.TrialSet;
import io.pgtrial.service.warehouse.JsonRows;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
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

  private record Earlier(double value, boolean accepted, Circumstances circumstances) {}

  /** Takes the values of {@link #seriesNames}. */
  private static final String KEY =
      "warehouse.series_key(:plan, :workload, :scenario, :variant, :host, :dataset, :metric, :interleaved, :emulated)";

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
        long id = seriesId(name, set);
        jdbc.sql(
                "INSERT INTO warehouse.points (series_id, run_id, measured_at, value, trials, circumstances) VALUES (?, ?, ?, ?, ?, ?::jsonb)")
            .params(id, run, measuredAt.atOffset(ZoneOffset.UTC), set.geometricMean(valid))
            .params(valid.size(), Json.write(circumstances(plan, set, hosts)))
            .update();
        upgradeFingerprints(id, set);
        findChanges(id);
      }
    }
  }

  /**
   * Finds what a gate judges a set against: the latest points of the series that the set is about
   * to join. Those that measured another workload or setting are left out, as are the excluded and
   * those that were past their own gate's limit and have not been accepted.
   */
  public Reference reference(Plan plan, TrialSet set, Against against, Map<String, Host> hosts) {
    if (set.valid().isEmpty()) {
      return new Reference(List.of(), List.of());
    }
    lock(plan.name());
    Circumstances now = circumstances(plan, set, hosts);
    List<Earlier> earlier =
        jdbc.sql("SELECT series_id FROM warehouse.series WHERE sha256 = " + KEY)
            .params(seriesNames(plan.name(), set))
            .query(Long.class)
            .optional()
            .map(series -> comparablePoints(series, set, now, against))
            .orElse(List.of());
    var points = earlier.stream().map(each -> new Reference.Point(each.value(), each.accepted()));
    Circumstances last = earlier.isEmpty() ? now : earlier.getFirst().circumstances();
    return Reference.of(
        points.toList(), against.last(), List.copyOf(now.changesSince(last).values()));
  }

  /** Takes a run's points out of their series, and deletes each series that is then empty. */
  public void remove(UUID run, String plan) {
    lock(plan);
    List<Long> series =
        jdbc.sql("DELETE FROM warehouse.points WHERE run_id = ? RETURNING series_id")
            .param(run)
            .query((row, _) -> row.getLong(1))
            .list();
    series.forEach(this::findChanges);
    jdbc.sql(
            "DELETE FROM warehouse.series s WHERE series_id = ANY (?) AND NOT EXISTS (SELECT FROM warehouse.points WHERE series_id = s.series_id)")
        .param(series.toArray(Long[]::new))
        .update();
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
    Map<UUID, History.Change> changes = new HashMap<>();
    for (var step : ChangePoints.in(points.stream().mapToDouble(Measured::value).toArray())) {
      changes.put(points.get(step.index()).runId(), Circumstances.explain(step, circumstances));
    }
    return changes;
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

  private List<Earlier> comparablePoints(
      long series, TrialSet set, Circumstances now, Against against) {
    upgradeFingerprints(series, set);
    return jdbc.sql(
            """
            SELECT jsonb_build_object('value', value, 'accepted', accepted_by IS NOT NULL, 'circumstances', circumstances)
            FROM warehouse.judged_points p JOIN control.runs r USING (run_id)
            WHERE series_id = ? AND circumstances ->> 'plan' = ? AND r.labels @> ?::jsonb AND NOT r.excluded AND NOT held
            ORDER BY measured_at DESC, p.position DESC LIMIT ? + (SELECT count(*) FROM control.acceptances)
            """)
        .params(series, requireNonNull(now.plan()), Json.write(against.labels()), against.last())
        .query(JsonRows.as(Earlier.class))
        .list();
  }

  /** The set must have a valid trial. */
  private static Circumstances circumstances(
      @Nullable Plan plan, TrialSet set, Map<String, Host> hosts) {
    return Circumstances.of(
        hosts.get(set.host()),
        set.valid().getFirst().evidence(),
        plan == null ? null : fingerprint(plan, set));
  }

  private static String fingerprint(Plan plan, TrialSet set) {
    return PlanFingerprint.of(plan, set.workload(), set.scenario(), set.variant());
  }

  private long seriesId(String plan, TrialSet set) {
    return jdbc.sql(
            """
            INSERT INTO warehouse.series (sha256, plan, workload, scenario, variant, host, dataset, metric, interleaved, emulated)
            VALUES (%s, :plan, :workload, :scenario, :variant, :host, nullif(:dataset, ''), :metric, :interleaved, nullif(:emulated, ''))
            ON CONFLICT (sha256) DO UPDATE SET plan = excluded.plan
            RETURNING series_id
            """
                .formatted(KEY))
        .params(seriesNames(plan, set))
        .query(Long.class)
        .single();
  }

  /**
   * Returns what identifies a set's series. A dataset counts by its name alone, so that its series
   * goes on across its dumps. The set must have a valid trial.
   */
  private static Map<String, Object> seriesNames(String plan, TrialSet set) {
    String dataset = requireNonNullElse(set.valid().getFirst().evidence().data().dataset(), "");
    return Map.ofEntries(
        entry("plan", plan),
        entry("workload", set.workload()),
        entry("scenario", set.scenario()),
        entry("variant", set.variant()),
        entry("host", set.host()),
        entry("dataset", dataset.split("@", 2)[0]),
        entry("metric", set.metric().toString()),
        entry("interleaved", set.hasSlicedTrial()),
        entry("emulated", requireNonNullElse(set.emulated(), "")));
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
          .params(fingerprint(plan, set), series, runs)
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
