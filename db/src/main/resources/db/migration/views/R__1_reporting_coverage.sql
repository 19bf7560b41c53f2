CREATE OR REPLACE VIEW reporting.coverage AS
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
