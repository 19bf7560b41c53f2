-- A verdict for each statement, changed answers, gates on both, and the stalls that the SQL of during causes.

CREATE TABLE warehouse.statements (
    run_id uuid NOT NULL REFERENCES control.runs,
    position integer NOT NULL,
    host text NOT NULL,
    workload text NOT NULL,
    scenario text NOT NULL,
    variant text NOT NULL,
    baseline text NOT NULL,
    name text NOT NULL,
    text text NOT NULL,
    metric text NOT NULL,
    pairs integer NOT NULL,
    baseline_value double precision,
    variant_value double precision,
    speedup double precision,
    speedup_low double precision,
    speedup_high double precision,
    impact double precision,
    plan_changed boolean NOT NULL,
    baseline_plan text,
    variant_plan text,
    answer text,
    differing_rows text[] NOT NULL,
    error text,
    baseline_counts jsonb NOT NULL,
    variant_counts jsonb NOT NULL,
    verdict text NOT NULL,
    PRIMARY KEY (run_id, position)
);

ALTER TABLE warehouse.comparisons ADD answer text, ADD differing_rows text[];
ALTER TABLE warehouse.gates ADD statement text, ADD detail text;

CREATE VIEW reporting.statements AS
SELECT s.run_id,
       s.position AS rank,
       s.host,
       s.workload,
       s.scenario,
       s.variant,
       s.baseline,
       s.name,
       s.text,
       s.metric,
       s.pairs,
       s.baseline_value,
       s.variant_value,
       s.speedup,
       s.speedup_low,
       s.speedup_high,
       s.impact,
       s.plan_changed,
       s.baseline_plan,
       s.variant_plan,
       s.answer,
       s.differing_rows,
       s.error,
       s.verdict,
       (s.baseline_counts -> 'buffers')::bigint AS baseline_buffers,
       (s.variant_counts -> 'buffers')::bigint AS variant_buffers,
       (s.baseline_counts -> 'wal_bytes')::bigint AS baseline_wal_bytes,
       (s.variant_counts -> 'wal_bytes')::bigint AS variant_wal_bytes,
       (s.baseline_counts -> 'temp_bytes')::bigint AS baseline_temp_bytes,
       (s.variant_counts -> 'temp_bytes')::bigint AS variant_temp_bytes
FROM warehouse.statements s;

COMMENT ON VIEW reporting.statements IS 'Each query, and each script of a mix, on each variant against the baseline.';
COMMENT ON COLUMN reporting.statements.run_id IS 'The run.';
COMMENT ON COLUMN reporting.statements.rank IS 'Its place in the report, where 1 is the worst.';
COMMENT ON COLUMN reporting.statements.host IS 'The host that ran the trials.';
COMMENT ON COLUMN reporting.statements.workload IS 'The workload that the statement belongs to.';
COMMENT ON COLUMN reporting.statements.scenario IS 'The swept values, or default.';
COMMENT ON COLUMN reporting.statements.variant IS 'The variant that is judged.';
COMMENT ON COLUMN reporting.statements.baseline IS 'The variant that it is compared with.';
COMMENT ON COLUMN reporting.statements.name IS 'The name of the query or script.';
COMMENT ON COLUMN reporting.statements.text IS 'Its text, cut to 2,000 characters.';
COMMENT ON COLUMN reporting.statements.metric IS 'What the values are: elapsed_ms, or latency_mean_ms in a timed workload.';
COMMENT ON COLUMN reporting.statements.pairs IS 'The rounds in which both sides have a value.';
COMMENT ON COLUMN reporting.statements.baseline_value IS 'The geometric mean of the baseline''s values.';
COMMENT ON COLUMN reporting.statements.variant_value IS 'The geometric mean of the variant''s values. NULL unless both sides did the same work.';
COMMENT ON COLUMN reporting.statements.speedup IS 'Above 1 when the variant is faster.';
COMMENT ON COLUMN reporting.statements.speedup_low IS 'The lower end of an interval that is 95% simultaneous over the scenario''s statements and variants.';
COMMENT ON COLUMN reporting.statements.speedup_high IS 'The upper end of that interval.';
COMMENT ON COLUMN reporting.statements.impact IS 'The weighted share of the baseline''s time that the variant gains by this statement. Negative for a loss.';
COMMENT ON COLUMN reporting.statements.plan_changed IS 'Whether the two query plans differ in shape.';
COMMENT ON COLUMN reporting.statements.baseline_plan IS 'The query''s usual plan on the baseline.';
COMMENT ON COLUMN reporting.statements.variant_plan IS 'Its usual plan on the variant.';
COMMENT ON COLUMN reporting.statements.answer IS 'same, different or unstable. NULL for a script, and for a query that did not work on both sides.';
COMMENT ON COLUMN reporting.statements.differing_rows IS 'The first few rows that only one side returned, marked - for the baseline and + for the variant.';
COMMENT ON COLUMN reporting.statements.error IS 'The first error of the query, with where it happened unless the verdict is broken.';
COMMENT ON COLUMN reporting.statements.verdict IS 'broken, worse, inconclusive, equivalent or better.';
COMMENT ON COLUMN reporting.statements.baseline_buffers IS 'The shared buffers hit or read in one execution of the statement on the baseline.';
COMMENT ON COLUMN reporting.statements.variant_buffers IS 'The shared buffers hit or read in one execution of the statement on the variant.';
COMMENT ON COLUMN reporting.statements.baseline_wal_bytes IS 'The WAL written in one execution of the statement on the baseline.';
COMMENT ON COLUMN reporting.statements.variant_wal_bytes IS 'The WAL written in one execution of the statement on the variant.';
COMMENT ON COLUMN reporting.statements.baseline_temp_bytes IS 'The temporary bytes written in one execution of the statement on the baseline.';
COMMENT ON COLUMN reporting.statements.variant_temp_bytes IS 'The temporary bytes written in one execution of the statement on the variant.';

GRANT SELECT ON reporting.statements TO pgtrial_reader;

CREATE OR REPLACE VIEW reporting.comparisons AS
SELECT c.run_id,
       c.host,
       c.workload,
       c.scenario,
       c.variant,
       c.baseline,
       c.metric,
       c.pairs,
       c.baseline_value,
       c.variant_value,
       c.speedup,
       c.speedup_low,
       c.speedup_high,
       c.verdict,
       c.rounds_needed,
       (c.excluded -> 'invalid')::integer AS invalid_trials,
       (c.excluded -> 'failed')::integer AS failed_trials,
       (c.excluded -> 'unsupported')::integer AS unsupported_trials,
       c.failed_transactions,
       c.why -> 'differences' AS differences,
       c.why -> 'moved' AS moved,
       c.why ->> 'asynchronous_io' AS asynchronous_io,
       (c.lost_trials -> 'baseline')::integer AS baseline_lost_trials,
       (c.lost_trials -> 'variant')::integer AS variant_lost_trials,
       (c.slice_drift ->> 'early_speedup')::double precision AS early_speedup,
       (c.slice_drift ->> 'late_speedup')::double precision AS late_speedup,
       c.to_settle,
       c.answer,
       c.differing_rows
FROM warehouse.comparisons c;

COMMENT ON COLUMN reporting.comparisons.answer IS 'For a sql workload that only reads: same, different or unstable.';
COMMENT ON COLUMN reporting.comparisons.differing_rows IS 'The first few rows that only one side returned.';

CREATE OR REPLACE VIEW reporting.gates AS
SELECT g.run_id,
       g.host,
       g.workload,
       g.scenario,
       g.variant,
       g.baseline,
       g.metric,
       g.kind,
       g."limit" AS limit_value,
       g.observations,
       g.estimate,
       g.bound,
       g.outcome,
       g.rounds_needed,
       g.opposite_bound,
       g.baseline_value,
       g.variant_value,
       (g.lost_trials -> 'baseline')::integer AS baseline_lost_trials,
       (g.lost_trials -> 'variant')::integer AS variant_lost_trials,
       g.statement,
       g.detail
FROM warehouse.gates g;

COMMENT ON COLUMN reporting.gates.kind IS 'max_regression, max, min or answers.';
COMMENT ON COLUMN reporting.gates.statement IS 'The query or script that the gate names, or * for each of them.';
COMMENT ON COLUMN reporting.gates.detail IS 'For a gate on answers, what differs. For one on each statement, the worst, whose figures these are.';

CREATE VIEW reporting.stalls AS
SELECT t.trial_id,
       t.run_id,
       t.workload,
       t.scenario,
       t.variant,
       t.status,
       (t.metrics -> 'longest_stall_ms')::double precision AS longest_stall_ms,
       (t.metrics -> 'during_start_ms')::double precision AS during_start_ms,
       (t.metrics -> 'during_ms')::double precision AS during_ms,
       (t.metrics -> 'tps_before')::double precision AS tps_before,
       (t.metrics -> 'tps_during')::double precision AS tps_during,
       (t.metrics -> 'tps_after')::double precision AS tps_after,
       (t.metrics -> 'latency_before_ms')::double precision AS latency_before_ms,
       (t.metrics -> 'latency_during_ms')::double precision AS latency_during_ms,
       (t.metrics -> 'latency_after_ms')::double precision AS latency_after_ms,
       t.evidence -> 'blocked_by' ->> 'lock' AS blocking_lock,
       t.evidence -> 'blocked_by' ->> 'statement' AS blocking_statement
FROM warehouse.trials t
WHERE t.metrics ->> 'during_ms' IS NOT NULL;

COMMENT ON VIEW reporting.stalls IS 'Each trial in which the SQL of during ran beside the load.';
COMMENT ON COLUMN reporting.stalls.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.stalls.run_id IS 'The run that the trial belongs to.';
COMMENT ON COLUMN reporting.stalls.workload IS 'The workload of the trial.';
COMMENT ON COLUMN reporting.stalls.scenario IS 'The swept values, or default.';
COMMENT ON COLUMN reporting.stalls.variant IS 'The variant of the trial.';
COMMENT ON COLUMN reporting.stalls.status IS 'Only a valid trial counts for verdicts and gates.';
COMMENT ON COLUMN reporting.stalls.longest_stall_ms IS 'The longest that any transaction took or waited.';
COMMENT ON COLUMN reporting.stalls.during_start_ms IS 'When the SQL began, counted from the start of the measurement.';
COMMENT ON COLUMN reporting.stalls.during_ms IS 'How long the SQL took.';
COMMENT ON COLUMN reporting.stalls.tps_before IS 'The throughput before it began.';
COMMENT ON COLUMN reporting.stalls.tps_during IS 'The throughput while it ran.';
COMMENT ON COLUMN reporting.stalls.tps_after IS 'The throughput after it had ended. NULL if it outlasted the duration.';
COMMENT ON COLUMN reporting.stalls.latency_before_ms IS 'The mean latency before it began.';
COMMENT ON COLUMN reporting.stalls.latency_during_ms IS 'The mean latency of the transactions that met it.';
COMMENT ON COLUMN reporting.stalls.latency_after_ms IS 'The mean latency after it had ended. NULL if it outlasted the duration.';
COMMENT ON COLUMN reporting.stalls.blocking_lock IS 'The lock that the clients waited for longest. NULL if none was seen to wait.';
COMMENT ON COLUMN reporting.stalls.blocking_statement IS 'The statement that was running when they first waited for it.';

GRANT SELECT ON reporting.stalls TO pgtrial_reader;
