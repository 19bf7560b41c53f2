-- A dataset's series goes on across its dumps, and a point past its gate's limit needs accepting.

-- The version of the data moves from the series to its points.
UPDATE warehouse.points p SET circumstances = circumstances || jsonb_build_object('dataset', s.dataset_version)
FROM warehouse.series s WHERE s.series_id = p.series_id AND s.dataset_version IS NOT NULL;

ALTER TABLE warehouse.series RENAME dataset_version TO dataset;
UPDATE warehouse.series SET dataset = split_part(dataset, '@', 1) WHERE dataset IS NOT NULL;

-- The names together can be too long for an index, so their hash is a series' key.
CREATE FUNCTION warehouse.series_key(
    plan text, workload text, scenario text, variant text, host text, dataset text, metric text, interleaved boolean, emulated text)
RETURNS text LANGUAGE sql STABLE
RETURN encode(sha256(convert_to(jsonb_build_array(
    plan, workload, scenario, variant, host, coalesce(dataset, ''), metric, interleaved, coalesce(emulated, ''))::text, 'UTF8')), 'hex');

-- The series of one dataset's dumps become one, which keeps the first one's id.
UPDATE warehouse.points p SET series_id = first_id
FROM (SELECT series_id,
             min(series_id) OVER (PARTITION BY plan, workload, scenario, variant, host, dataset, metric, interleaved, emulated) AS first_id
      FROM warehouse.series) s
WHERE s.series_id = p.series_id AND s.series_id <> first_id;
DELETE FROM warehouse.series s WHERE NOT EXISTS (SELECT FROM warehouse.points WHERE series_id = s.series_id);
UPDATE warehouse.series SET sha256 = warehouse.series_key(plan, workload, scenario, variant, host, dataset, metric, interleaved, emulated);

CREATE TABLE control.acceptances (
    run_id      uuid PRIMARY KEY REFERENCES control.runs ON DELETE CASCADE,
    accepted_by text NOT NULL,
    accepted_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- A point is held if its gate against history put it past the limit, and nobody has accepted its run. That includes an
-- inconclusive gate, or a regression that noise hid on its first night would become its own reference.
CREATE VIEW warehouse.judged_points AS
SELECT p.*,
       past_limit AND a.run_id IS NULL AS held,
       CASE WHEN past_limit THEN a.accepted_by END AS accepted_by
FROM warehouse.points p
JOIN warehouse.series s USING (series_id)
LEFT JOIN control.acceptances a USING (run_id)
CROSS JOIN LATERAL (
    SELECT EXISTS (
        SELECT FROM warehouse.gates g
        WHERE (g.run_id, g.host, g.workload, g.scenario, g.variant) = (p.run_id, s.host, s.workload, s.scenario, s.variant)
          AND g.kind = 'max_regression' AND g.baseline IS NULL AND (g.outcome = 'failed' OR g.estimate > g."limit"))
) AS judged (past_limit);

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
COMMENT ON COLUMN reporting.history.dataset_version IS 'The dump or data directory that the point''s data came from, as name@version; NULL for data that the plan builds.';
COMMENT ON COLUMN reporting.history.change_cause IS 'What changed along with it: hardware, kernel, postgres, plan, dataset, or unexplained.';
COMMENT ON COLUMN reporting.history.held IS 'It was past the limit of its gate against history and nobody has accepted it, so no gate is judged against it.';
COMMENT ON COLUMN reporting.history.accepted_by IS 'Who accepted such a point as the new normal.';
