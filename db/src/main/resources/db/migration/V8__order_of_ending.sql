-- Callers follow a run by the order in which its trials end, since with several hosts that is not the order of their ids.

-- Drawn from the sequence of trial_id, which stands in for it in trials that were stored as ended.
ALTER TABLE warehouse.trials ADD end_position bigint;

CREATE INDEX trials_in_order_of_ending ON warehouse.trials (run_id, coalesce(end_position, trial_id)) WHERE status <> 'running';
CREATE INDEX trials_running ON warehouse.trials (run_id) WHERE status = 'running';
