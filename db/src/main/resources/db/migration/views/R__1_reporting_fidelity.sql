CREATE OR REPLACE VIEW reporting.fidelity AS
SELECT DISTINCT ON (t.run_id, t.host, t.workload, t.scenario)
       t.run_id, t.host, t.workload, t.scenario,
       f.executions, f.diverged, f.first_diverged, f.changed_no_row, f.cause, f.snapshot, f.calls_before_snapshot, f.doubts
FROM warehouse.trials t,
     jsonb_to_record(t.evidence -> 'replay' -> 'fidelity') AS f (
         executions bigint, diverged bigint, first_diverged text, changed_no_row bigint, cause text, snapshot text,
         calls_before_snapshot bigint, doubts text[])
WHERE t.evidence ->> 'replay' IS NOT NULL
ORDER BY t.run_id, t.host, t.workload, t.scenario, t.trial_id;

COMMENT ON VIEW reporting.fidelity IS 'How closely each replay followed its log on the baseline.';
COMMENT ON COLUMN reporting.fidelity.run_id IS 'The run.';
COMMENT ON COLUMN reporting.fidelity.host IS 'The host that ran the trials.';
COMMENT ON COLUMN reporting.fidelity.workload IS 'The workload.';
COMMENT ON COLUMN reporting.fidelity.scenario IS 'The swept values, or default.';
COMMENT ON COLUMN reporting.fidelity.executions IS 'The executions of the application''s statements that were replayed.';
COMMENT ON COLUMN reporting.fidelity.diverged IS 'Those that worked or failed otherwise than in production, which are not compared.';
COMMENT ON COLUMN reporting.fidelity.first_diverged IS 'The log''s file and line of the first of those.';
COMMENT ON COLUMN reporting.fidelity.changed_no_row IS 'The writes that changed no row, as some did in production too.';
COMMENT ON COLUMN reporting.fidelity.cause IS 'Why so many executions went astray, if the errors point to a cause.';
COMMENT ON COLUMN reporting.fidelity.snapshot IS 'The log''s file and line at which pg_dump took its snapshot. NULL if the replay started with the log.';
COMMENT ON COLUMN reporting.fidelity.calls_before_snapshot IS 'The calls that the dump already held the effects of.';
COMMENT ON COLUMN reporting.fidelity.doubts IS 'Why the log may not be all of the traffic, a sentence each.';

GRANT SELECT ON reporting.fidelity TO pgtrial_reader;
