-- The server and host behind each result.
CREATE OR REPLACE VIEW warehouse.result_servers AS
SELECT r.run_id, r.host, r.workload, r.scenario, r.variant,
       t.pg_major, t.server_version, t.io_method, s.settings, a.description -> 'labels' AS host_labels
FROM warehouse.results r
JOIN reporting.trials t ON t.trial_id = r.first_trial_id
JOIN warehouse.trials stored ON stored.trial_id = r.first_trial_id
JOIN control.attempts a ON (a.assignment_id, a.attempt) = (stored.assignment_id, stored.attempt)
LEFT JOIN warehouse.setting_sets s ON s.sha256 = stored.setting_set;
