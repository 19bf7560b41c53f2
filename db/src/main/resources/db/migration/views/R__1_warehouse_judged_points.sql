-- A point is held if its gate against history put it past the limit, and nobody has accepted its run. That includes an
-- inconclusive gate, or a regression that noise hid on its first night would become its own reference.
CREATE OR REPLACE VIEW warehouse.judged_points AS
SELECT p.series_id, p.run_id, p.position, p.measured_at, p.value, p.trials, p.circumstances, p.change,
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
