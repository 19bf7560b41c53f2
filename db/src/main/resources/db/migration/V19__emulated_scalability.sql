-- A scalability fit from emulated hardware is marked, like every other result.

ALTER TABLE warehouse.scalability ADD COLUMN emulated text;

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

COMMENT ON COLUMN reporting.scalability.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
