CREATE OR REPLACE VIEW reporting.tables AS
SELECT DISTINCT ON (t.run_id, t.host, t.workload, t.scenario, t.variant, d.name)
       t.run_id, t.host, t.workload, t.scenario, t.variant, d.name, d.difference, d.statements
FROM warehouse.trials t,
     jsonb_to_recordset(t.evidence -> 'replay' -> 'tables') AS d (name text, difference text, statements text[])
WHERE t.evidence ->> 'replay' IS NOT NULL
ORDER BY t.run_id, t.host, t.workload, t.scenario, t.variant, d.name, t.trial_id;

COMMENT ON VIEW reporting.tables IS 'The tables that a replay left otherwise on a variant than on the baseline.';
COMMENT ON COLUMN reporting.tables.run_id IS 'The run.';
COMMENT ON COLUMN reporting.tables.host IS 'The host that ran the trials.';
COMMENT ON COLUMN reporting.tables.workload IS 'The workload.';
COMMENT ON COLUMN reporting.tables.scenario IS 'The swept values, or default.';
COMMENT ON COLUMN reporting.tables.variant IS 'The variant that is compared with the baseline.';
COMMENT ON COLUMN reporting.tables.name IS 'The table, with its schema.';
COMMENT ON COLUMN reporting.tables.difference IS 'How it differs, by its columns and counts.';
COMMENT ON COLUMN reporting.tables.statements IS 'The statements that were seen to write otherwise to it.';

GRANT SELECT ON reporting.tables TO pgtrial_reader;
