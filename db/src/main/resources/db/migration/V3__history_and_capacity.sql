-- Results over time, what each host can serve, and what the organisation needs.

CREATE TABLE warehouse.series (
    series_id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Of all the columns below.
    sha256          text NOT NULL UNIQUE,
    plan            text NOT NULL,
    workload        text NOT NULL,
    scenario        text NOT NULL,
    variant         text NOT NULL,
    host            text NOT NULL,
    dataset_version text,
    metric          text NOT NULL
);

CREATE INDEX series_of_plan ON warehouse.series (plan, series_id);

CREATE TABLE warehouse.points (
    series_id     bigint NOT NULL REFERENCES warehouse.series,
    run_id        uuid NOT NULL REFERENCES control.runs,
    position      bigint GENERATED ALWAYS AS IDENTITY,
    measured_at   timestamptz NOT NULL,
    value         double precision NOT NULL,
    trials        integer NOT NULL,
    circumstances jsonb NOT NULL,
    -- Found again whenever the series changes.
    change        jsonb,
    PRIMARY KEY (run_id, series_id)
);

CREATE INDEX points_in_order ON warehouse.points (series_id, measured_at, position);

CREATE TABLE warehouse.capacities (
    run_id          uuid NOT NULL REFERENCES control.runs,
    position        integer NOT NULL,
    host            text NOT NULL,
    workload        text NOT NULL,
    scenario        text NOT NULL,
    variant         text NOT NULL,
    instance_class  text NOT NULL,
    dataset_version text,
    slo             jsonb NOT NULL,
    capacity_tps    double precision,
    at_least        boolean NOT NULL,
    low_tps         double precision NOT NULL,
    high_tps        double precision NOT NULL,
    rounds          integer NOT NULL,
    searched        boolean NOT NULL,
    rates           jsonb NOT NULL,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE warehouse.scalability (
    run_id            uuid NOT NULL REFERENCES control.runs,
    position          integer NOT NULL,
    host              text NOT NULL,
    workload          text NOT NULL,
    scenario          text NOT NULL,
    variant           text NOT NULL,
    one_client_tps    double precision NOT NULL,
    contention        double precision NOT NULL,
    coherency         double precision NOT NULL,
    r_squared         double precision NOT NULL,
    worst_error       double precision NOT NULL,
    peak_clients      integer,
    peak_tps          double precision,
    peak_extrapolated boolean NOT NULL,
    points            jsonb NOT NULL,
    PRIMARY KEY (run_id, position)
);

-- Every planner's file that was sent. The last one counts.
CREATE TABLE control.demands (
    position     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    demand       jsonb NOT NULL,
    submitted_by text NOT NULL,
    submitted_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The arithmetic behind reporting.capacity, a step at a time.
CREATE VIEW warehouse.service_options AS
WITH services AS (
    SELECT s.*,
           (demand -> 'max_utilization')::double precision AS max_utilization,
           (demand -> 'horizon_months')::integer AS horizon_months,
           demand ->> 'currency' AS currency,
           demand -> 'prices' AS prices,
           today,
           s.peak_tps * (1 + s.growth_per_month) ^ ((today - s.as_of) / 30.4375) AS demand_tps
    FROM (SELECT demand - 'services' AS demand, demand -> 'services' AS list
          FROM control.demands ORDER BY position DESC LIMIT 1) latest,
         LATERAL (SELECT (now() AT TIME ZONE 'UTC')::date) AS clock (today),
         jsonb_to_recordset(list) AS s (
             service text, team text, plan text, workload text, scenario text, variant text, instance_class text,
             instances bigint, min_instances bigint, peak_tps double precision, as_of date, growth_per_month double precision)
),
-- Of the latest run that measured each thing, the host with the least capacity.
latest AS (
    SELECT DISTINCT ON (r.name, c.workload, c.scenario, c.variant, c.instance_class)
           r.name AS plan, r.ended_at, c.workload, c.scenario, c.variant, c.instance_class, c.run_id, c.slo,
           c.dataset_version, c.capacity_tps, c.at_least, c.low_tps, c.high_tps
    FROM warehouse.capacities c
    JOIN control.runs r USING (run_id)
    WHERE NOT r.excluded
    ORDER BY r.name, c.workload, c.scenario, c.variant, c.instance_class, r.ended_at DESC, c.capacity_tps NULLS FIRST
),
measured AS (
    SELECT DISTINCT ON (s.service, m.variant, m.instance_class) s.service, m.*
    FROM services s
    JOIN latest m ON (m.plan, m.workload) = (s.plan, s.workload) AND m.scenario = coalesce(s.scenario, m.scenario)
    ORDER BY s.service, m.variant, m.instance_class, m.ended_at DESC, m.capacity_tps NULLS FIRST
),
-- An option that was held to another slo, or measured on other data, cannot be set against the current one.
options AS (
    SELECT s.service, true AS is_current, s.variant, s.instance_class, false AS within_noise,
           now.run_id, now.ended_at, now.capacity_tps, now.at_least, now.low_tps, now.high_tps
    FROM services s
    LEFT JOIN measured now USING (service, variant, instance_class)
    UNION ALL
    SELECT s.service, false, other.variant, other.instance_class,
           (other.low_tps <= now.high_tps AND now.low_tps <= other.high_tps) IS TRUE,
           other.run_id, other.ended_at, other.capacity_tps, other.at_least, other.low_tps, other.high_tps
    FROM services s
    LEFT JOIN measured now USING (service, variant, instance_class)
    JOIN measured other ON other.service = s.service AND (other.variant, other.instance_class) <> (s.variant, s.instance_class)
    WHERE now.run_id IS NULL OR (other.slo, other.dataset_version) IS NOT DISTINCT FROM (now.slo, now.dataset_version)
)
SELECT o.*, s.team, s.plan, s.workload, s.currency, s.today, s.demand_tps, s.growth_per_month,
       needed.instances AS instances_needed, sized.instances, used.utilization, remaining.months_left,
       CASE WHEN o.is_current OR needed.instances IS NOT NULL THEN sized.instances * price END AS monthly_cost,
       CASE WHEN needed.instances IS NOT NULL THEN greatest(sized.instances, needed.instances) * price END AS horizon_monthly_cost
FROM options o
JOIN services s USING (service)
CROSS JOIN LATERAL (SELECT (s.prices -> o.instance_class)::numeric) AS priced (price)
-- Demand that shrinks is highest today. The rounding keeps 2.0000000001 instances from becoming 3.
CROSS JOIN LATERAL (
    SELECT CASE WHEN o.capacity_tps IS NOT NULL THEN greatest(s.min_instances, least(1e14, ceil(round(
        (s.demand_tps * greatest(1, (1 + s.growth_per_month) ^ s.horizon_months) / (o.capacity_tps * s.max_utilization))::numeric,
        9))))::bigint END
) AS needed (instances)
CROSS JOIN LATERAL (SELECT CASE WHEN o.is_current THEN s.instances ELSE coalesce(needed.instances, s.instances) END) AS sized (instances)
CROSS JOIN LATERAL (SELECT s.demand_tps / (sized.instances * o.capacity_tps)) AS used (utilization)
CROSS JOIN LATERAL (
    SELECT CASE WHEN round(utilization::numeric, 9) > s.max_utilization THEN 0
                WHEN utilization > 0 AND s.growth_per_month > 1e-9
                THEN greatest(0, ln(s.max_utilization / utilization) / ln(1 + s.growth_per_month)) END
) AS remaining (months_left);
