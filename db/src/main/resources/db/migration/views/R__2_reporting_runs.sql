CREATE OR REPLACE VIEW reporting.runs AS
SELECT r.run_id,
       r.name,
       r.labels,
       r.status,
       r.outcome,
       r.reason,
       r.seed,
       r.margin,
       r.submitted_by,
       r.plan IS NULL AS imported,
       r.excluded,
       r.annotation,
       r.submitted_at,
       r.started_at,
       r.ended_at
FROM control.run_states r;

COMMENT ON VIEW reporting.runs IS 'One row for each run.';
COMMENT ON COLUMN reporting.runs.run_id IS 'The run.';
COMMENT ON COLUMN reporting.runs.name IS 'The plan''s name.';
COMMENT ON COLUMN reporting.runs.labels IS 'The plan''s labels, as a JSON object.';
COMMENT ON COLUMN reporting.runs.status IS 'queued, running, completed, failed or cancelled.';
COMMENT ON COLUMN reporting.runs.outcome IS 'passed, failed, inconclusive or error; NULL until the run has ended.';
COMMENT ON COLUMN reporting.runs.reason IS 'Why the outcome is error.';
COMMENT ON COLUMN reporting.runs.seed IS 'Fixed the order of trials and the scripts'' random values.';
COMMENT ON COLUMN reporting.runs.margin IS 'A difference shown to be smaller than this share is equivalent.';
COMMENT ON COLUMN reporting.runs.submitted_by IS 'The name of the token that submitted it.';
COMMENT ON COLUMN reporting.runs.imported IS 'It came from the output of pgbench.';
COMMENT ON COLUMN reporting.runs.excluded IS 'It is kept out of change points, capacity and version_comparison. Leave it out of your own figures too.';
COMMENT ON COLUMN reporting.runs.annotation IS 'What someone said about it.';
COMMENT ON COLUMN reporting.runs.submitted_at IS 'When the service accepted the plan.';
COMMENT ON COLUMN reporting.runs.started_at IS 'When an agent first took it.';
COMMENT ON COLUMN reporting.runs.ended_at IS 'When it ended.';

GRANT SELECT ON reporting.runs TO pgtrial_reader;
