CREATE OR REPLACE VIEW reporting.measured_capacity AS
SELECT run_id, host, workload, scenario, variant, instance_class, slo, capacity_tps, at_least, low_tps, high_tps, rounds, searched,
       emulated, not_established, warnings
FROM warehouse.capacities;

COMMENT ON VIEW reporting.measured_capacity IS 'One row for each completed run, host, variant and workload with an slo: the highest rate that was both achieved and served within it.';
COMMENT ON COLUMN reporting.measured_capacity.run_id IS 'The run.';
COMMENT ON COLUMN reporting.measured_capacity.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.measured_capacity.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.measured_capacity.scenario IS 'The swept values other than the rate; default if there are none.';
COMMENT ON COLUMN reporting.measured_capacity.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.measured_capacity.instance_class IS 'The label of that name on the host or else on the run; without one, the host''s name.';
COMMENT ON COLUMN reporting.measured_capacity.slo IS 'The limits in milliseconds, as a JSON object.';
COMMENT ON COLUMN reporting.measured_capacity.capacity_tps IS 'That rate; NULL if none qualified.';
COMMENT ON COLUMN reporting.measured_capacity.at_least IS 'The highest rate that was tried qualified, so the true capacity may be higher.';
COMMENT ON COLUMN reporting.measured_capacity.low_tps IS 'The least that a single round gave; 0 if no rate held in it.';
COMMENT ON COLUMN reporting.measured_capacity.high_tps IS 'The most that a single round gave.';
COMMENT ON COLUMN reporting.measured_capacity.rounds IS 'The rounds behind those two.';
COMMENT ON COLUMN reporting.measured_capacity.searched IS 'The rates came from rate: auto.';
COMMENT ON COLUMN reporting.measured_capacity.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
COMMENT ON COLUMN reporting.measured_capacity.not_established IS 'Why the trials show neither a capacity nor that no rate meets the slo; otherwise NULL.';
COMMENT ON COLUMN reporting.measured_capacity.warnings IS 'The notes of the run that bear on the capacity, as an array of sentences.';

GRANT SELECT ON reporting.measured_capacity TO pgtrial_reader;
