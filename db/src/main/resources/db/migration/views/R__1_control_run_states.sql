-- A run that has not ended takes its status from its assignments.
CREATE OR REPLACE VIEW control.run_states AS
SELECT r.run_id, r.position, r.name, r.labels, r.plan, r.seed, r.margin, r.trials_total, r.notes, r.submitted_by, r.idempotency_key,
       r.submitted_at, r.deadline_at, r.stop_cause, r.ended_at, r.end_status, r.outcome, r.reason, r.annotation, r.excluded,
       a.started_at,
       coalesce(r.end_status, CASE WHEN a.started_at IS NULL THEN 'queued' ELSE 'running' END) AS status
FROM control.runs r
CROSS JOIN LATERAL (
    SELECT min(started_at) AS started_at FROM control.assignments WHERE run_id = r.run_id
) a;
