CREATE OR REPLACE VIEW reporting.history AS
SELECT s.series_id,
       s.plan,
       s.workload,
       s.scenario,
       s.variant,
       s.host,
       p.circumstances ->> 'dataset' AS dataset_version,
       s.metric,
       p.run_id,
       p.measured_at,
       p.value,
       p.trials,
       r.labels,
       r.plan IS NULL AS imported,
       r.excluded,
       r.annotation,
       p.circumstances ->> 'postgres' AS server_version,
       p.circumstances ->> 'kernel' AS kernel,
       p.circumstances ->> 'hardware' AS hardware,
       p.change IS NOT NULL AS is_change_point,
       (p.change -> 'before')::double precision AS level_before,
       (p.change -> 'after')::double precision AS level_after,
       p.change ->> 'cause' AS change_cause,
       p.change ->> 'detail' AS change_detail,
       s.interleaved,
       s.emulated,
       p.held,
       p.accepted_by
FROM warehouse.judged_points p
JOIN warehouse.series s USING (series_id)
JOIN control.runs r USING (run_id);

COMMENT ON VIEW reporting.history IS 'One row for each point in a series: a completed run''s result. A series is a plan''s name, workload, scenario, variant, host, dataset and metric.';
COMMENT ON COLUMN reporting.history.series_id IS 'The series.';
COMMENT ON COLUMN reporting.history.plan IS 'The plan''s name.';
COMMENT ON COLUMN reporting.history.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.history.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.history.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.history.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.history.dataset_version IS 'The dump or data directory that the point''s data came from, as name@version; NULL for data that the plan builds.';
COMMENT ON COLUMN reporting.history.metric IS 'The primary metric, such as elapsed_ms or tps.';
COMMENT ON COLUMN reporting.history.run_id IS 'The run.';
COMMENT ON COLUMN reporting.history.measured_at IS 'When the run ended. Order a series by it.';
COMMENT ON COLUMN reporting.history.value IS 'The geometric mean of the metric over the valid trials.';
COMMENT ON COLUMN reporting.history.trials IS 'The number of valid trials.';
COMMENT ON COLUMN reporting.history.labels IS 'The run''s labels, such as commit and branch, as a JSON object.';
COMMENT ON COLUMN reporting.history.imported IS 'It came from the output of pgbench.';
COMMENT ON COLUMN reporting.history.excluded IS 'The run is excluded, and this point has no part in any change point.';
COMMENT ON COLUMN reporting.history.annotation IS 'What someone said about the run.';
COMMENT ON COLUMN reporting.history.server_version IS 'As the server reported it.';
COMMENT ON COLUMN reporting.history.kernel IS 'The kernel''s release.';
COMMENT ON COLUMN reporting.history.hardware IS 'The cores, memory and device, in words.';
COMMENT ON COLUMN reporting.history.is_change_point IS 'It is the first point of a new level.';
COMMENT ON COLUMN reporting.history.level_before IS 'At a change point, the median of the old level, in the metric''s unit.';
COMMENT ON COLUMN reporting.history.level_after IS 'At a change point, the median of the new level.';
COMMENT ON COLUMN reporting.history.change_cause IS 'What changed along with it: hardware, kernel, postgres, plan, dataset, or unexplained.';
COMMENT ON COLUMN reporting.history.change_detail IS 'That in words.';
COMMENT ON COLUMN reporting.history.interleaved IS 'The series holds sliced trials. Whole trials have a series of their own.';
COMMENT ON COLUMN reporting.history.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
COMMENT ON COLUMN reporting.history.held IS 'It was past the limit of its gate against history and nobody has accepted it, so no gate is judged against it.';
COMMENT ON COLUMN reporting.history.accepted_by IS 'Who accepted such a point as the new normal.';

GRANT SELECT ON reporting.history TO pgtrial_reader;
