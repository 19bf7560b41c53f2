CREATE OR REPLACE VIEW reporting.scalability AS
SELECT s.run_id,
       s.host,
       s.workload,
       s.scenario,
       s.variant,
       s.one_client_tps,
       s.contention,
       s.coherency,
       s.r_squared,
       s.worst_error,
       s.peak_clients,
       s.peak_tps,
       s.peak_extrapolated,
       s.emulated
FROM warehouse.scalability s;

COMMENT ON VIEW reporting.scalability IS 'One row for each completed run, host, variant and sweep of at least three counts of clients: the Universal Scalability Law as fitted to it.';
COMMENT ON COLUMN reporting.scalability.run_id IS 'The run.';
COMMENT ON COLUMN reporting.scalability.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.scalability.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.scalability.scenario IS 'The swept values other than the clients; default if there are none.';
COMMENT ON COLUMN reporting.scalability.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.scalability.one_client_tps IS 'The fitted tps of one client.';
COMMENT ON COLUMN reporting.scalability.contention IS 'The share of the work that is serial.';
COMMENT ON COLUMN reporting.scalability.coherency IS 'The cost of each pair of clients, which makes tps fall.';
COMMENT ON COLUMN reporting.scalability.r_squared IS 'The share of the variance among the trials that the curve explains.';
COMMENT ON COLUMN reporting.scalability.worst_error IS 'The largest share by which the curve misses a measured count''s tps.';
COMMENT ON COLUMN reporting.scalability.peak_clients IS 'Where the curve is highest; NULL if it rises for ever.';
COMMENT ON COLUMN reporting.scalability.peak_tps IS 'Its height there.';
COMMENT ON COLUMN reporting.scalability.peak_extrapolated IS 'The peak is outside the measured range.';
COMMENT ON COLUMN reporting.scalability.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

GRANT SELECT ON reporting.scalability TO pgtrial_reader;
