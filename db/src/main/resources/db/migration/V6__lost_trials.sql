-- The trials that each side of a comparison or gate lost. Earlier runs keep their verdicts, and have NULL here.

ALTER TABLE warehouse.comparisons ADD lost_trials jsonb;
ALTER TABLE warehouse.gates ADD lost_trials jsonb;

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
       (c.lost_trials -> 'variant')::integer AS variant_lost_trials
FROM warehouse.comparisons c;

COMMENT ON COLUMN reporting.comparisons.baseline_lost_trials IS 'Trials that the baseline lost for a reason that it may have caused. With any, the verdict is better or inconclusive. NULL for a run that 0.1.0 judged.';
COMMENT ON COLUMN reporting.comparisons.variant_lost_trials IS 'The same for the variant. With any, the verdict is worse or inconclusive.';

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
       (g.lost_trials -> 'variant')::integer AS variant_lost_trials
FROM warehouse.gates g;

COMMENT ON COLUMN reporting.gates.baseline_lost_trials IS 'For max_regression, trials that the baseline lost for a reason that it may have caused. With any, the gate cannot pass. NULL for a run that 0.1.0 judged.';
COMMENT ON COLUMN reporting.gates.variant_lost_trials IS 'Trials that the variant lost in that way, or that lack the metric. With any, the gate cannot pass.';
