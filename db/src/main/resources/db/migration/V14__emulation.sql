-- Results from emulated disks and limits are marked, and kept apart from those of real hardware.

ALTER TABLE warehouse.results ADD COLUMN emulated text;
ALTER TABLE warehouse.gates ADD COLUMN emulated text;
ALTER TABLE warehouse.capacities ADD COLUMN emulated text;
ALTER TABLE warehouse.series ADD COLUMN emulated text;
ALTER TABLE warehouse.comparisons ADD COLUMN emulated text, ADD COLUMN baseline_emulated text;

CREATE OR REPLACE VIEW reporting.trials AS
SELECT t.trial_id,
       t.run_id,
       t.host,
       t.workload,
       t.scenario,
       t.variant,
       t.round,
       t.attempt,
       t.status,
       t.reason,
       t.fingerprint IS NOT NULL AS imported,
       t.searched,
       t.clients,
       t.rate,
       t.cache,
       substring(t.evidence ->> 'server_version' FROM '^\d+')::integer AS pg_major,
       t.evidence ->> 'server_version' AS server_version,
       t.evidence ->> 'io_method' AS io_method,
       t.evidence ->> 'dataset' AS dataset_version,
       (t.evidence ->> 'resident_fraction')::double precision AS resident_fraction,
       (t.metrics -> 'elapsed_ms')::double precision AS elapsed_ms,
       (t.metrics -> 'tps')::double precision AS tps,
       (t.metrics -> 'transactions')::bigint AS transactions,
       (t.metrics -> 'failed_transactions')::bigint AS failed_transactions,
       (t.metrics -> 'latency_mean_ms')::double precision AS latency_mean_ms,
       (t.metrics -> 'latency_p50_ms')::double precision AS latency_p50_ms,
       (t.metrics -> 'latency_p90_ms')::double precision AS latency_p90_ms,
       (t.metrics -> 'latency_p95_ms')::double precision AS latency_p95_ms,
       (t.metrics -> 'latency_p99_ms')::double precision AS latency_p99_ms,
       (t.metrics -> 'latency_p999_ms')::double precision AS latency_p999_ms,
       (t.metrics -> 'latency_max_ms')::double precision AS latency_max_ms,
       (t.metrics -> 'read_bytes')::bigint AS read_bytes,
       (t.metrics -> 'write_bytes')::bigint AS write_bytes,
       (t.metrics -> 'buffer_hit_ratio')::double precision AS buffer_hit_ratio,
       (t.metrics -> 'wal_bytes')::bigint AS wal_bytes,
       (t.metrics -> 'temp_bytes')::bigint AS temp_bytes,
       (t.metrics -> 'checkpoints')::bigint AS checkpoints,
       (t.metrics -> 'aio_depth_mean')::double precision AS aio_depth_mean,
       (t.metrics -> 'server_cpu_ms')::double precision AS server_cpu_ms,
       (t.metrics -> 'io_worker_cpu_ms')::double precision AS io_worker_cpu_ms,
       (t.metrics -> 'driver_cpu_ms')::double precision AS driver_cpu_ms,
       (t.metrics -> 'device_read_bytes')::bigint AS device_read_bytes,
       (t.metrics -> 'device_write_bytes')::bigint AS device_write_bytes,
       (t.metrics -> 'device_iops')::double precision AS device_iops,
       (t.metrics -> 'device_await_ms')::double precision AS device_await_ms,
       (t.metrics -> 'device_queue_depth')::double precision AS device_queue_depth,
       (t.metrics -> 'device_utilization')::double precision AS device_utilization,
       (t.metrics -> 'host_cpu_utilization')::double precision AS host_cpu_utilization,
       (t.metrics -> 'other_cpu_fraction')::double precision AS other_cpu_fraction,
       (t.metrics -> 'steal_fraction')::double precision AS steal_fraction,
       t.metrics,
       t.evidence,
       t.started_at,
       t.ended_at,
       t.evidence ->> 'slicing' IS NOT NULL AS interleaved,
       (t.evidence ->> 'slices')::integer AS slices,
       (t.evidence -> 'slicing' ->> 'slice_ms')::double precision AS slice_ms,
       (t.evidence -> 'slicing' ->> 'burn_in_ms')::double precision AS burn_in_ms,
       t.evidence ->> 'why_whole' AS why_whole,
       t.evidence ->> 'emulated' AS emulated,
       (t.evidence -> 'disk' -> 'asked' ->> 'latency_ms')::double precision AS disk_latency_ms
FROM warehouse.trials t;

COMMENT ON COLUMN reporting.trials.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
COMMENT ON COLUMN reporting.trials.disk_latency_ms IS 'The read latency that was asked of the emulated disk; evidence.disk has what it delivered.';

CREATE OR REPLACE VIEW reporting.results AS
SELECT r.run_id,
       r.host,
       r.workload,
       r.scenario,
       r.variant,
       t.pg_major,
       t.server_version,
       t.io_method,
       t.clients,
       t.rate,
       t.cache,
       r.trials,
       r.metric,
       r.value,
       (r.metrics -> 'elapsed_ms')::double precision AS elapsed_ms,
       (r.metrics -> 'tps')::double precision AS tps,
       (r.metrics -> 'transactions')::bigint AS transactions,
       (r.metrics -> 'failed_transactions')::bigint AS failed_transactions,
       (r.metrics -> 'latency_mean_ms')::double precision AS latency_mean_ms,
       (r.metrics -> 'latency_p50_ms')::double precision AS latency_p50_ms,
       (r.metrics -> 'latency_p90_ms')::double precision AS latency_p90_ms,
       (r.metrics -> 'latency_p95_ms')::double precision AS latency_p95_ms,
       (r.metrics -> 'latency_p99_ms')::double precision AS latency_p99_ms,
       (r.metrics -> 'latency_p999_ms')::double precision AS latency_p999_ms,
       (r.metrics -> 'latency_max_ms')::double precision AS latency_max_ms,
       r.emulated
FROM warehouse.results r
JOIN reporting.trials t ON t.trial_id = r.first_trial_id;

COMMENT ON COLUMN reporting.results.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

CREATE OR REPLACE VIEW reporting.comparisons AS
SELECT c.run_id,
       c.host,
       c.workload,
       c.scenario,
       c.variant,
       c.baseline,
       c.metric,
       c.pairs,
       c.baseline_value,
       c.variant_value,
       c.speedup,
       c.speedup_low,
       c.speedup_high,
       c.verdict,
       c.rounds_needed,
       (c.excluded -> 'invalid')::integer AS invalid_trials,
       (c.excluded -> 'failed')::integer AS failed_trials,
       (c.excluded -> 'unsupported')::integer AS unsupported_trials,
       c.failed_transactions,
       c.why -> 'differences' AS differences,
       c.why -> 'moved' AS moved,
       c.why ->> 'asynchronous_io' AS asynchronous_io,
       (c.lost_trials -> 'baseline')::integer AS baseline_lost_trials,
       (c.lost_trials -> 'variant')::integer AS variant_lost_trials,
       (c.slice_drift ->> 'early_speedup')::double precision AS early_speedup,
       (c.slice_drift ->> 'late_speedup')::double precision AS late_speedup,
       c.to_settle,
       c.answer,
       c.differing_rows,
       c.emulated,
       c.baseline_emulated
FROM warehouse.comparisons c;

COMMENT ON COLUMN reporting.comparisons.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
COMMENT ON COLUMN reporting.comparisons.baseline_emulated IS 'The same for the baseline.';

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
       g.variant_value,
       (g.lost_trials -> 'baseline')::integer AS baseline_lost_trials,
       (g.lost_trials -> 'variant')::integer AS variant_lost_trials,
       g.statement,
       g.detail,
       g.emulated
FROM warehouse.gates g;

COMMENT ON COLUMN reporting.gates.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

CREATE OR REPLACE VIEW reporting.history AS
SELECT s.series_id,
       s.plan,
       s.workload,
       s.scenario,
       s.variant,
       s.host,
       s.dataset_version,
       s.metric,
       p.run_id,
       p.measured_at,
       p.value,
       p.trials,
       r.labels,
       r.plan IS NULL AS imported,
       r.excluded,
       r.annotation,
       p.circumstances ->> 'postgres' AS server_version,
       p.circumstances ->> 'kernel' AS kernel,
       p.circumstances ->> 'hardware' AS hardware,
       p.change IS NOT NULL AS is_change_point,
       (p.change -> 'before')::double precision AS level_before,
       (p.change -> 'after')::double precision AS level_after,
       p.change ->> 'cause' AS change_cause,
       p.change ->> 'detail' AS change_detail,
       s.interleaved,
       s.emulated
FROM warehouse.points p
JOIN warehouse.series s USING (series_id)
JOIN control.runs r USING (run_id);

COMMENT ON COLUMN reporting.history.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

CREATE OR REPLACE VIEW reporting.measured_capacity AS
SELECT c.run_id,
       c.host,
       c.workload,
       c.scenario,
       c.variant,
       c.instance_class,
       c.slo,
       c.capacity_tps,
       c.at_least,
       c.low_tps,
       c.high_tps,
       c.rounds,
       c.searched,
       c.emulated
FROM warehouse.capacities c;

COMMENT ON COLUMN reporting.measured_capacity.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

CREATE OR REPLACE VIEW reporting.statements AS
SELECT s.run_id,
       s.position AS rank,
       s.host,
       s.workload,
       s.scenario,
       s.variant,
       s.baseline,
       s.name,
       s.text,
       s.metric,
       s.pairs,
       s.baseline_value,
       s.variant_value,
       s.speedup,
       s.speedup_low,
       s.speedup_high,
       s.impact,
       s.plan_changed,
       s.baseline_plan,
       s.variant_plan,
       s.answer,
       s.differing_rows,
       s.error,
       s.verdict,
       (s.baseline_counts -> 'buffers')::bigint AS baseline_buffers,
       (s.variant_counts -> 'buffers')::bigint AS variant_buffers,
       (s.baseline_counts -> 'wal_bytes')::bigint AS baseline_wal_bytes,
       (s.variant_counts -> 'wal_bytes')::bigint AS variant_wal_bytes,
       (s.baseline_counts -> 'temp_bytes')::bigint AS baseline_temp_bytes,
       (s.variant_counts -> 'temp_bytes')::bigint AS variant_temp_bytes,
       (SELECT r.emulated FROM warehouse.results r
        WHERE (r.run_id, r.host, r.workload, r.scenario, r.variant) = (s.run_id, s.host, s.workload, s.scenario, s.variant)) AS emulated
FROM warehouse.statements s;

COMMENT ON COLUMN reporting.statements.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

CREATE OR REPLACE VIEW reporting.stalls AS
SELECT t.trial_id,
       t.run_id,
       t.workload,
       t.scenario,
       t.variant,
       t.status,
       (t.metrics -> 'longest_stall_ms')::double precision AS longest_stall_ms,
       (t.metrics -> 'during_start_ms')::double precision AS during_start_ms,
       (t.metrics -> 'during_ms')::double precision AS during_ms,
       (t.metrics -> 'tps_before')::double precision AS tps_before,
       (t.metrics -> 'tps_during')::double precision AS tps_during,
       (t.metrics -> 'tps_after')::double precision AS tps_after,
       (t.metrics -> 'latency_before_ms')::double precision AS latency_before_ms,
       (t.metrics -> 'latency_during_ms')::double precision AS latency_during_ms,
       (t.metrics -> 'latency_after_ms')::double precision AS latency_after_ms,
       t.evidence -> 'blocked_by' ->> 'lock' AS blocking_lock,
       t.evidence -> 'blocked_by' ->> 'statement' AS blocking_statement,
       t.evidence ->> 'emulated' AS emulated
FROM warehouse.trials t
WHERE t.metrics ->> 'during_ms' IS NOT NULL;

COMMENT ON COLUMN reporting.stalls.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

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
            THEN greatest(0, o.instances - o.instances_needed) * o.monthly_cost / o.instances END AS surplus_monthly_cost,
       (SELECT min(c.emulated) FROM warehouse.capacities c
        WHERE (c.run_id, c.workload, c.variant, c.instance_class) = (o.run_id, o.workload, o.variant, o.instance_class)) AS emulated
FROM warehouse.service_options o;

COMMENT ON COLUMN reporting.capacity.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

CREATE OR REPLACE VIEW reporting.version_comparison AS
SELECT c.run_id,
       r.name AS run_name,
       c.workload,
       c.scenario,
       c.baseline,
       b.pg_major AS baseline_pg_major,
       b.server_version AS baseline_version,
       b.io_method AS baseline_io_method,
       c.variant,
       v.pg_major AS variant_pg_major,
       v.server_version AS variant_version,
       v.io_method AS variant_io_method,
       c.metric,
       c.pairs,
       c.baseline_value,
       c.variant_value,
       c.speedup,
       c.speedup_low,
       c.speedup_high,
       c.verdict,
       c.host,
       v.host_labels,
       differing.settings AS differing_settings,
       r.ended_at
FROM warehouse.comparisons c
JOIN control.runs r USING (run_id)
JOIN warehouse.result_servers b
    ON (b.run_id, b.host, b.workload, b.scenario, b.variant) = (c.run_id, c.host, c.workload, c.scenario, c.baseline)
JOIN warehouse.result_servers v
    ON (v.run_id, v.host, v.workload, v.scenario, v.variant) = (c.run_id, c.host, c.workload, c.scenario, c.variant)
CROSS JOIN LATERAL (
    SELECT coalesce(jsonb_object_agg(key, jsonb_build_object('baseline', theirs.value, 'variant', ours.value)), '{}') AS settings
    FROM jsonb_each_text(b.settings) theirs
    JOIN jsonb_each_text(v.settings) ours USING (key)
    WHERE theirs.value <> ours.value
) differing
WHERE b.pg_major <> v.pg_major AND NOT r.excluded AND c.emulated IS NULL AND c.baseline_emulated IS NULL;

COMMENT ON VIEW reporting.version_comparison IS 'One row for each comparison between different major versions that both have valid trials on real hardware, in a run that is not excluded. reporting.comparisons has the emulated ones too.';
