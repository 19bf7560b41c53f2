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

COMMENT ON VIEW reporting.gates IS 'One row for each gate in an ended run''s report: one limit on one variant in one scenario on one host.';
COMMENT ON COLUMN reporting.gates.run_id IS 'The run.';
COMMENT ON COLUMN reporting.gates.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.gates.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.gates.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.gates.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.gates.baseline IS 'The variant that a max_regression is measured from.';
COMMENT ON COLUMN reporting.gates.metric IS 'What is limited.';
COMMENT ON COLUMN reporting.gates.kind IS 'max_regression, max, min or answers.';
COMMENT ON COLUMN reporting.gates.limit_value IS 'For max_regression a share, positive for worse; otherwise in the metric''s unit.';
COMMENT ON COLUMN reporting.gates.observations IS 'Pairs for max_regression, otherwise valid trials.';
COMMENT ON COLUMN reporting.gates.estimate IS 'What was measured, in the limit''s terms.';
COMMENT ON COLUMN reporting.gates.bound IS 'Its one-sided 95% bound, on the side of the limit.';
COMMENT ON COLUMN reporting.gates.outcome IS 'passed, failed, inconclusive, or error if there was nothing valid to judge.';
COMMENT ON COLUMN reporting.gates.rounds_needed IS 'About how many rounds in all would settle an inconclusive gate.';
COMMENT ON COLUMN reporting.gates.opposite_bound IS 'The bound on the other side, 95% over all of the run''s gates. A failure rests on it.';
COMMENT ON COLUMN reporting.gates.baseline_value IS 'For max_regression, the baseline''s geometric mean over the pairs, in the metric''s unit.';
COMMENT ON COLUMN reporting.gates.variant_value IS 'The same for the variant.';
COMMENT ON COLUMN reporting.gates.baseline_lost_trials IS 'For max_regression, trials that the baseline lost for a reason that it may have caused. With any, the gate cannot pass. NULL for a run that 0.1.0 judged.';
COMMENT ON COLUMN reporting.gates.variant_lost_trials IS 'Trials that the variant lost in that way, or that lack the metric. With any, the gate cannot pass.';
COMMENT ON COLUMN reporting.gates.statement IS 'The query or script that the gate names, or * for each of them.';
COMMENT ON COLUMN reporting.gates.detail IS 'What is broken or differs, or what evidence is lacking. For a gate on each statement, the worst, whose figures these are.';
COMMENT ON COLUMN reporting.gates.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
COMMENT ON COLUMN reporting.gates.coverage IS 'The share of the calls that the gate judged. NULL for a workload without statements.';
COMMENT ON COLUMN reporting.gates.lacks_evidence IS 'Whether the gate could not pass whatever its figures said.';

GRANT SELECT ON reporting.gates TO pgtrial_reader;
