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

COMMENT ON VIEW reporting.trials IS 'One row for each trial, from the moment it starts. Filter on status = valid before computing anything. What was not measured is NULL.';
COMMENT ON COLUMN reporting.trials.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trials.run_id IS 'The run.';
COMMENT ON COLUMN reporting.trials.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.trials.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.trials.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.trials.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.trials.round IS 'Counted from 1. Trials of one round and attempt are pairs.';
COMMENT ON COLUMN reporting.trials.attempt IS 'Counted from 1; rises when a lease is lost.';
COMMENT ON COLUMN reporting.trials.status IS 'running, then valid, invalid, failed or unsupported.';
COMMENT ON COLUMN reporting.trials.reason IS 'Why the trial is not valid.';
COMMENT ON COLUMN reporting.trials.imported IS 'It came from the output of pgbench, and is never paired.';
COMMENT ON COLUMN reporting.trials.searched IS 'It is a step of a search for a rate.';
COMMENT ON COLUMN reporting.trials.clients IS 'Connections.';
COMMENT ON COLUMN reporting.trials.rate IS 'The transactions a second asked for; NULL in a closed loop.';
COMMENT ON COLUMN reporting.trials.cache IS 'cold, warm or keep; NULL if imported.';
COMMENT ON COLUMN reporting.trials.pg_major IS 'The major version of PostgreSQL.';
COMMENT ON COLUMN reporting.trials.server_version IS 'As the server reported it.';
COMMENT ON COLUMN reporting.trials.io_method IS 'As the server reported it; sync on versions without the setting.';
COMMENT ON COLUMN reporting.trials.dataset_version IS 'The dump or data directory that the data came from, as name@version.';
COMMENT ON COLUMN reporting.trials.resident_fraction IS 'The share of the dataset in the page cache as measuring began, from 0 to 1.';
COMMENT ON COLUMN reporting.trials.elapsed_ms IS 'The median execution of a single query, or the measured time of a timed trial.';
COMMENT ON COLUMN reporting.trials.tps IS 'Successful transactions a second, for a timed trial.';
COMMENT ON COLUMN reporting.trials.transactions IS 'Successful transactions.';
COMMENT ON COLUMN reporting.trials.failed_transactions IS 'Transactions that ended in a serialization failure or a deadlock.';
COMMENT ON COLUMN reporting.trials.latency_mean_ms IS 'Mean latency of a transaction.';
COMMENT ON COLUMN reporting.trials.latency_p50_ms IS 'Latency at percentile 50.';
COMMENT ON COLUMN reporting.trials.latency_p90_ms IS 'Latency at percentile 90.';
COMMENT ON COLUMN reporting.trials.latency_p95_ms IS 'Latency at percentile 95.';
COMMENT ON COLUMN reporting.trials.latency_p99_ms IS 'Latency at percentile 99.';
COMMENT ON COLUMN reporting.trials.latency_p999_ms IS 'Latency at percentile 99.9.';
COMMENT ON COLUMN reporting.trials.latency_max_ms IS 'The highest latency.';
COMMENT ON COLUMN reporting.trials.read_bytes IS 'Bytes of tables and indexes read into shared buffers, by PostgreSQL''s count.';
COMMENT ON COLUMN reporting.trials.write_bytes IS 'Bytes of tables and indexes written from buffers, by PostgreSQL''s count.';
COMMENT ON COLUMN reporting.trials.buffer_hit_ratio IS 'The share of block accesses that shared buffers served, from 0 to 1.';
COMMENT ON COLUMN reporting.trials.wal_bytes IS 'WAL generated.';
COMMENT ON COLUMN reporting.trials.temp_bytes IS 'Written to temporary files.';
COMMENT ON COLUMN reporting.trials.checkpoints IS 'Checkpoints that were due or requested.';
COMMENT ON COLUMN reporting.trials.aio_depth_mean IS 'Asynchronous reads in flight, from polling pg_aios; NULL before 18.';
COMMENT ON COLUMN reporting.trials.server_cpu_ms IS 'CPU time of all of the server''s processes.';
COMMENT ON COLUMN reporting.trials.io_worker_cpu_ms IS 'The part of it that io workers used; NULL without any.';
COMMENT ON COLUMN reporting.trials.driver_cpu_ms IS 'CPU time of the load driver.';
COMMENT ON COLUMN reporting.trials.device_read_bytes IS 'Bytes that the server''s processes read from the device, past the page cache.';
COMMENT ON COLUMN reporting.trials.device_write_bytes IS 'Bytes written to the device under the data, by any process.';
COMMENT ON COLUMN reporting.trials.device_iops IS 'Reads and writes a second on the device under the data, by any process.';
COMMENT ON COLUMN reporting.trials.device_await_ms IS 'Mean time of one of them, queueing included.';
COMMENT ON COLUMN reporting.trials.device_queue_depth IS 'Mean number of them in flight.';
COMMENT ON COLUMN reporting.trials.device_utilization IS 'The share of the time with any in flight, from 0 to 1.';
COMMENT ON COLUMN reporting.trials.host_cpu_utilization IS 'The share of all cores'' time that was busy, from 0 to 1.';
COMMENT ON COLUMN reporting.trials.other_cpu_fraction IS 'The share that went to processes other than the server and the driver.';
COMMENT ON COLUMN reporting.trials.steal_fraction IS 'The share that the hypervisor gave to other guests.';
COMMENT ON COLUMN reporting.trials.metrics IS 'Every metric, as in the JSON report.';
COMMENT ON COLUMN reporting.trials.evidence IS 'All evidence, as in the JSON report.';
COMMENT ON COLUMN reporting.trials.started_at IS 'When the trial''s restart began, by the agent''s clock.';
COMMENT ON COLUMN reporting.trials.ended_at IS 'When it ended, by the agent''s clock; NULL if the agent never said.';
COMMENT ON COLUMN reporting.trials.interleaved IS 'It took turns with the other variants of its round, so its time overlaps theirs. Do not mix its absolute figures with those of whole trials.';
COMMENT ON COLUMN reporting.trials.slices IS 'How many turns it had: 1 for a whole trial. NULL from an agent of 0.1.0, and if imported.';
COMMENT ON COLUMN reporting.trials.slice_ms IS 'How long each slice was to measure. NULL for a whole trial, and for a single query, whose slice is one execution.';
COMMENT ON COLUMN reporting.trials.burn_in_ms IS 'How long the unmeasured load before each slice was to last.';
COMMENT ON COLUMN reporting.trials.why_whole IS 'Why interleave: auto ran the trial whole.';
COMMENT ON COLUMN reporting.trials.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';
COMMENT ON COLUMN reporting.trials.disk_latency_ms IS 'The read latency that was asked of the emulated disk; evidence.disk has what it delivered.';

GRANT SELECT ON reporting.trials TO pgtrial_reader;
