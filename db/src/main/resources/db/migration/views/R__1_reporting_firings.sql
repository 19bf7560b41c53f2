CREATE OR REPLACE VIEW reporting.firings AS
SELECT schedule, due_at, run_id, skipped FROM control.firings;

COMMENT ON VIEW reporting.firings IS 'Each time that a schedule was due.';
COMMENT ON COLUMN reporting.firings.schedule IS 'The schedule''s name.';
COMMENT ON COLUMN reporting.firings.due_at IS 'When it was due.';
COMMENT ON COLUMN reporting.firings.run_id IS 'The run that it started. NULL if it started none.';
COMMENT ON COLUMN reporting.firings.skipped IS 'Why it started no run.';

GRANT SELECT ON reporting.firings TO pgtrial_reader;
