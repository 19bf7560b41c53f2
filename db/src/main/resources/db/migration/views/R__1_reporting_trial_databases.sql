CREATE OR REPLACE VIEW reporting.trial_databases AS
SELECT t.trial_id,
       t.run_id,
       t.workload,
       t.variant,
       t.evidence ->> 'dataset' AS dataset_version,
       t.evidence -> 'database' ->> 'encoding' AS encoding,
       t.evidence -> 'database' ->> 'locale_provider' AS locale_provider,
       t.evidence -> 'database' ->> 'locale' AS locale,
       t.evidence -> 'database' ->> 'role' AS role,
       ARRAY(SELECT jsonb_array_elements_text(t.evidence -> 'database' -> 'not_kept')) AS not_kept,
       t.evidence -> 'skipped_settings' AS skipped_settings
FROM warehouse.trials t
WHERE t.evidence ->> 'database' IS NOT NULL;

COMMENT ON VIEW reporting.trial_databases IS 'The database that each trial ran in, and where it differed from its source. Imported trials and those of a 0.1.0 agent have no row.';
COMMENT ON COLUMN reporting.trial_databases.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trial_databases.run_id IS 'The run that the trial belongs to.';
COMMENT ON COLUMN reporting.trial_databases.workload IS 'The workload of the trial.';
COMMENT ON COLUMN reporting.trial_databases.variant IS 'The variant of the trial.';
COMMENT ON COLUMN reporting.trial_databases.dataset_version IS 'The dump, data directory or database that the data came from, as name@version. NULL if a setup made them.';
COMMENT ON COLUMN reporting.trial_databases.encoding IS 'The encoding of the database, such as UTF8.';
COMMENT ON COLUMN reporting.trial_databases.locale_provider IS 'The library that compared its text: libc, icu or builtin.';
COMMENT ON COLUMN reporting.trial_databases.locale IS 'The locale of the database, in the terms of its provider.';
COMMENT ON COLUMN reporting.trial_databases.role IS 'The role that the clients acted as. NULL for the owner of the data.';
COMMENT ON COLUMN reporting.trial_databases.not_kept IS 'What the dump, data directory or setup has and this database lacked.';
COMMENT ON COLUMN reporting.trial_databases.skipped_settings IS 'The reason for each line of postgresql_conf that was left out, by the name of its setting.';

GRANT SELECT ON reporting.trial_databases TO pgtrial_reader;
