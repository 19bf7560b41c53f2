CREATE OR REPLACE VIEW reporting.trial_waits AS
SELECT t.trial_id,
       w.backend_type,
       w.event_type AS wait_event_type,
       w.event AS wait_event,
       w.polls,
       w.wait_ms
FROM warehouse.trials t
CROSS JOIN jsonb_to_recordset(t.waits) AS w (
    backend_type text, event_type text, event text, polls bigint, wait_ms double precision);

COMMENT ON VIEW reporting.trial_waits IS 'One row for each trial, kind of process and wait event that polling saw. Idle processes are left out.';
COMMENT ON COLUMN reporting.trial_waits.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trial_waits.backend_type IS 'Such as client backend, parallel worker or io worker.';
COMMENT ON COLUMN reporting.trial_waits.wait_event_type IS 'As in pg_stat_activity; CPU for a process that was not waiting.';
COMMENT ON COLUMN reporting.trial_waits.wait_event IS 'As in pg_stat_activity; CPU for a process that was not waiting.';
COMMENT ON COLUMN reporting.trial_waits.polls IS 'How often a process was seen there. With few, wait_ms is rough.';
COMMENT ON COLUMN reporting.trial_waits.wait_ms IS 'The estimated time there, summed over the processes.';

GRANT SELECT ON reporting.trial_waits TO pgtrial_reader;
