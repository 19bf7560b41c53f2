-- How much of each workload was compared, how an answer differs, and the evidence behind each gate.

CREATE TABLE warehouse.coverage (
    run_id uuid NOT NULL REFERENCES control.runs,
    position integer NOT NULL,
    host text NOT NULL,
    workload text NOT NULL,
    scenario text NOT NULL,
    variant text NOT NULL,
    calls double precision NOT NULL,
    compared_calls double precision NOT NULL,
    share double precision NOT NULL,
    timed_share double precision NOT NULL,
    left_out jsonb NOT NULL,
    PRIMARY KEY (run_id, position)
);

ALTER TABLE warehouse.statements ADD difference text, ADD location text, ADD left_out text;
ALTER TABLE warehouse.comparisons ADD difference text, ADD why_not_compared text;
ALTER TABLE warehouse.gates ADD coverage double precision, ADD lacks_evidence boolean;

CREATE VIEW reporting.coverage AS
SELECT run_id, host, workload, scenario, variant, calls, compared_calls, share, timed_share, left_out
FROM warehouse.coverage;

COMMENT ON VIEW reporting.coverage IS 'How much of a workload was compared between the baseline and each variant.';
COMMENT ON COLUMN reporting.coverage.run_id IS 'The run.';
COMMENT ON COLUMN reporting.coverage.host IS 'The host that ran the trials.';
COMMENT ON COLUMN reporting.coverage.workload IS 'The workload.';
COMMENT ON COLUMN reporting.coverage.scenario IS 'The swept values, or default.';
COMMENT ON COLUMN reporting.coverage.variant IS 'The variant that is compared with the baseline.';
COMMENT ON COLUMN reporting.coverage.calls IS 'The sum of the queries'' weights and of the calls that the plan leaves out, less those that only describe the server.';
COMMENT ON COLUMN reporting.coverage.compared_calls IS 'The calls whose answers were compared, whether or not they agreed.';
COMMENT ON COLUMN reporting.coverage.share IS 'The compared calls over all calls.';
COMMENT ON COLUMN reporting.coverage.timed_share IS 'The share of the calls whose times were compared.';
COMMENT ON COLUMN reporting.coverage.left_out IS 'The other calls, as a list of reason and calls, the most first.';

GRANT SELECT ON reporting.coverage TO pgtrial_reader;

CREATE OR REPLACE VIEW reporting.statements AS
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
       (s.variant_counts -> 'temp_bytes')::bigint AS variant_temp_bytes,
       (SELECT r.emulated FROM warehouse.results r
        WHERE (r.run_id, r.host, r.workload, r.scenario, r.variant) = (s.run_id, s.host, s.workload, s.scenario, s.variant)) AS emulated,
       s.difference,
       s.location,
       s.left_out
FROM warehouse.statements s;

COMMENT ON COLUMN reporting.statements.answer IS 'same, different, unstable, untested or server. NULL for a script, and for a query that is broken.';
COMMENT ON COLUMN reporting.statements.difference IS 'How the answer differs, by its columns and counts.';
COMMENT ON COLUMN reporting.statements.location IS 'The log''s file and line of the values with which it is broken or differs.';
COMMENT ON COLUMN reporting.statements.left_out IS 'Why some or all of its calls were not compared.';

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
       c.differing_rows,
       c.emulated,
       c.baseline_emulated,
       c.difference,
       c.why_not_compared
FROM warehouse.comparisons c;

COMMENT ON COLUMN reporting.comparisons.answer IS 'For a sql workload: same, different, unstable, untested or server.';
COMMENT ON COLUMN reporting.comparisons.difference IS 'For a sql workload, how its answer differs.';
COMMENT ON COLUMN reporting.comparisons.why_not_compared IS 'Why the figures of the two sides cannot be compared, although both have valid trials.';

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
       g.detail,
       g.emulated,
       g.coverage,
       g.lacks_evidence
FROM warehouse.gates g;

COMMENT ON COLUMN reporting.gates.detail IS 'What is broken or differs, or what evidence is lacking. For a gate on each statement, the worst, whose figures these are.';
COMMENT ON COLUMN reporting.gates.coverage IS 'The share of the calls that the gate judged. NULL for a workload without statements.';
COMMENT ON COLUMN reporting.gates.lacks_evidence IS 'Whether the gate could not pass whatever its figures said.';
