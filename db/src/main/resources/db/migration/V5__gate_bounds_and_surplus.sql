-- What a gate's failure rests on, and what a service's spare instances cost.

ALTER TABLE warehouse.gates
    ADD opposite_bound double precision,
    ADD baseline_value double precision,
    ADD variant_value  double precision;

CREATE OR REPLACE VIEW reporting.gates AS
SELECT g.run_id,
       g.host,
       g.workload,
       g.scenario,
       g.variant,
       g.baseline,
       g.metric,
       g.kind,
       g."limit" AS limit_value,
       g.observations,
       g.estimate,
       g.bound,
       g.outcome,
       g.rounds_needed,
       g.opposite_bound,
       g.baseline_value,
       g.variant_value
FROM warehouse.gates g;

COMMENT ON COLUMN reporting.gates.opposite_bound IS 'The bound on the other side, 95% over all of the run''s gates. A failure rests on it.';
COMMENT ON COLUMN reporting.gates.baseline_value IS 'For max_regression, the baseline''s geometric mean over the pairs, in the metric''s unit.';
COMMENT ON COLUMN reporting.gates.variant_value IS 'The same for the variant.';

CREATE OR REPLACE VIEW reporting.capacity AS
SELECT o.service,
       o.team,
       o.plan,
       o.workload,
       o.instance_class,
       o.variant,
       o.is_current,
       CASE WHEN o.run_id IS NULL THEN 'unmeasured' WHEN o.capacity_tps IS NULL THEN 'slo_not_met' ELSE 'measured' END AS status,
       o.capacity_tps,
       o.at_least IS TRUE AS at_least,
       o.low_tps,
       o.high_tps,
       o.within_noise,
       o.demand_tps,
       o.growth_per_month,
       o.instances,
       o.utilization,
       o.months_left,
       CASE WHEN o.months_left < 12000 THEN to_char(o.today + (o.months_left * 30.4375)::integer, 'YYYY-MM') END AS runs_out_month,
       o.instances_needed,
       o.currency,
       o.monthly_cost,
       o.horizon_monthly_cost,
       first_value(o.horizon_monthly_cost) OVER (PARTITION BY o.service ORDER BY o.is_current DESC) - o.horizon_monthly_cost AS monthly_saving,
       o.run_id,
       o.ended_at AS measured_at,
       extract(day FROM now() - o.ended_at)::integer AS age_days,
       CASE WHEN o.instances_needed IS NOT NULL
            THEN greatest(0, o.instances - o.instances_needed) * o.monthly_cost / o.instances END AS surplus_monthly_cost
FROM warehouse.service_options o;

COMMENT ON COLUMN reporting.capacity.surplus_monthly_cost IS 'Of the instances beyond instances_needed: what the current row saves by running fewer.';

COMMENT ON COLUMN reporting.trials.device_write_bytes IS 'Bytes written to the device under the data, by any process.';
