CREATE OR REPLACE VIEW reporting.trial_settings AS
SELECT t.trial_id,
       s.key AS name,
       s.value
FROM warehouse.trials t
JOIN warehouse.setting_sets ON sha256 = t.setting_set
CROSS JOIN jsonb_each_text(settings) s;

COMMENT ON VIEW reporting.trial_settings IS 'One row for each trial and setting, as the workload''s role read it back.';
COMMENT ON COLUMN reporting.trial_settings.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trial_settings.name IS 'The setting, in lower case.';
COMMENT ON COLUMN reporting.trial_settings.value IS 'As SHOW prints it.';

GRANT SELECT ON reporting.trial_settings TO pgtrial_reader;
