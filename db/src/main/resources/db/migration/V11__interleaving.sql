-- Sliced trials, the series that keep them apart from whole ones, and advice on inconclusive verdicts.

ALTER TABLE warehouse.series ADD interleaved boolean NOT NULL DEFAULT false;
ALTER TABLE warehouse.comparisons ADD slice_drift jsonb, ADD to_settle text;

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
       t.evidence ->> 'why_whole' AS why_whole
FROM warehouse.trials t;

COMMENT ON COLUMN reporting.trials.interleaved IS 'It took turns with the other variants of its round, so its time overlaps theirs. Do not mix its absolute figures with those of whole trials.';
COMMENT ON COLUMN reporting.trials.slices IS 'How many turns it had: 1 for a whole trial. NULL from an agent of 0.1.0, and if imported.';
COMMENT ON COLUMN reporting.trials.slice_ms IS 'How long each slice was to measure. NULL for a whole trial, and for a single query, whose slice is one execution.';
COMMENT ON COLUMN reporting.trials.burn_in_ms IS 'How long the unmeasured load before each slice was to last.';
COMMENT ON COLUMN reporting.trials.why_whole IS 'Why interleave: auto ran the trial whole.';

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
       c.to_settle
FROM warehouse.comparisons c;

COMMENT ON COLUMN reporting.comparisons.early_speedup IS 'The ratio of throughputs in the first halves of the slices. NULL unless it differs from late_speedup, which puts the size of the speedup in doubt.';
COMMENT ON COLUMN reporting.comparisons.late_speedup IS 'The same ratio in the second halves.';
COMMENT ON COLUMN reporting.comparisons.to_settle IS 'For an inconclusive verdict, the cheapest way to settle its scenario.';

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
       s.interleaved
FROM warehouse.points p
JOIN warehouse.series s USING (series_id)
JOIN control.runs r USING (run_id);

COMMENT ON COLUMN reporting.history.interleaved IS 'The series holds sliced trials. Whole trials have a series of their own.';
