-- The documented, stable views. Later migrations may add views and columns, and remove none.

DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'pgtrial_reader') THEN
        CREATE ROLE pgtrial_reader LOGIN;
        GRANT pgtrial_reader TO CURRENT_USER;
    END IF;
EXCEPTION WHEN insufficient_privilege THEN
    RAISE 'the role pgtrial_reader is missing and % may not create it. As an administrator, run: CREATE ROLE pgtrial_reader LOGIN ROLE %',
        CURRENT_USER, quote_ident(CURRENT_USER);
END
$$;

DO $$
DECLARE
    setting text;
BEGIN
    FOREACH setting IN ARRAY ARRAY['statement_timeout = ''60s''', 'default_transaction_read_only = on', 'search_path = reporting'] LOOP
        EXECUTE format('ALTER ROLE pgtrial_reader IN DATABASE %I SET %s', current_database(), setting);
    END LOOP;
EXCEPTION WHEN insufficient_privilege THEN
    RAISE WARNING 'pgtrial_reader has no statement timeout. As an administrator, run: ALTER ROLE pgtrial_reader SET statement_timeout = ''60s''';
END
$$;

DO $$
BEGIN
    EXECUTE format('REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC', current_database());
END
$$;

GRANT USAGE ON SCHEMA reporting TO pgtrial_reader;

CREATE VIEW reporting.runs AS
SELECT r.run_id,
       r.name,
       r.labels,
       r.status,
       r.outcome,
       r.reason,
       r.seed,
       r.margin,
       r.submitted_by,
       r.plan IS NULL AS imported,
       r.excluded,
       r.annotation,
       r.submitted_at,
       r.started_at,
       r.ended_at
FROM control.run_states r;

COMMENT ON VIEW reporting.runs IS 'One row for each run.';
COMMENT ON COLUMN reporting.runs.run_id IS 'The run.';
COMMENT ON COLUMN reporting.runs.name IS 'The plan''s name.';
COMMENT ON COLUMN reporting.runs.labels IS 'The plan''s labels, as a JSON object.';
COMMENT ON COLUMN reporting.runs.status IS 'queued, running, completed, failed or cancelled.';
COMMENT ON COLUMN reporting.runs.outcome IS 'passed, failed, inconclusive or error; NULL until the run has ended.';
COMMENT ON COLUMN reporting.runs.reason IS 'Why the outcome is error.';
COMMENT ON COLUMN reporting.runs.seed IS 'Fixed the order of trials and the scripts'' random values.';
COMMENT ON COLUMN reporting.runs.margin IS 'A difference shown to be smaller than this share is equivalent.';
COMMENT ON COLUMN reporting.runs.submitted_by IS 'The name of the token that submitted it.';
COMMENT ON COLUMN reporting.runs.imported IS 'It came from the output of pgbench.';
COMMENT ON COLUMN reporting.runs.excluded IS 'It is kept out of change points, capacity and version_comparison. Leave it out of your own figures too.';
COMMENT ON COLUMN reporting.runs.annotation IS 'What someone said about it.';
COMMENT ON COLUMN reporting.runs.submitted_at IS 'When the service accepted the plan.';
COMMENT ON COLUMN reporting.runs.started_at IS 'When an agent first took it.';
COMMENT ON COLUMN reporting.runs.ended_at IS 'When it ended.';

CREATE VIEW reporting.trials AS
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
       t.ended_at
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
COMMENT ON COLUMN reporting.trials.device_write_bytes IS 'Bytes that they wrote or dirtied for it.';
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

CREATE VIEW reporting.samples AS
SELECT s.trial_id,
       s.second,
       s.sampled_at,
       s.duration_ms,
       s.transactions,
       s.failed_transactions,
       s.transactions * 1000 / s.duration_ms AS tps,
       s.latency_mean_ms,
       s.latency_p50_ms,
       s.latency_p99_ms,
       s.latency_max_ms
FROM warehouse.samples s;

COMMENT ON VIEW reporting.samples IS 'One row for each second of a trial, stored while the trial runs. A trial''s samples add up to its totals.';
COMMENT ON COLUMN reporting.samples.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.samples.second IS 'Counted from 1.';
COMMENT ON COLUMN reporting.samples.sampled_at IS 'The end of the interval, by the agent''s clock.';
COMMENT ON COLUMN reporting.samples.duration_ms IS 'The interval''s length. A trial''s last one can be shorter or longer than a second.';
COMMENT ON COLUMN reporting.samples.transactions IS 'Successful transactions that ended in the interval.';
COMMENT ON COLUMN reporting.samples.failed_transactions IS 'Failed transactions that ended in the interval.';
COMMENT ON COLUMN reporting.samples.tps IS 'Successful transactions a second.';
COMMENT ON COLUMN reporting.samples.latency_mean_ms IS 'Mean latency; NULL if no transaction ended.';
COMMENT ON COLUMN reporting.samples.latency_p50_ms IS 'Median latency. Do not average percentiles: see trials and results.';
COMMENT ON COLUMN reporting.samples.latency_p99_ms IS 'Latency at percentile 99.';
COMMENT ON COLUMN reporting.samples.latency_max_ms IS 'The highest latency.';

CREATE VIEW reporting.results AS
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
       (r.metrics -> 'latency_max_ms')::double precision AS latency_max_ms
FROM warehouse.results r
JOIN reporting.trials t ON t.trial_id = r.first_trial_id;

COMMENT ON VIEW reporting.results IS 'One row for each ended run, host, workload, scenario and variant that has valid trials, over those trials only.';
COMMENT ON COLUMN reporting.results.run_id IS 'The run.';
COMMENT ON COLUMN reporting.results.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.results.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.results.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.results.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.results.pg_major IS 'The major version of PostgreSQL.';
COMMENT ON COLUMN reporting.results.server_version IS 'As the server reported it.';
COMMENT ON COLUMN reporting.results.io_method IS 'As the server reported it; sync on versions without the setting.';
COMMENT ON COLUMN reporting.results.clients IS 'Connections.';
COMMENT ON COLUMN reporting.results.rate IS 'The transactions a second asked for; NULL in a closed loop.';
COMMENT ON COLUMN reporting.results.cache IS 'cold, warm or keep; NULL if imported.';
COMMENT ON COLUMN reporting.results.trials IS 'The number of valid trials.';
COMMENT ON COLUMN reporting.results.metric IS 'The primary metric, such as elapsed_ms or tps.';
COMMENT ON COLUMN reporting.results.value IS 'The geometric mean of the primary metric.';
COMMENT ON COLUMN reporting.results.elapsed_ms IS 'The geometric mean of the trials'' elapsed_ms.';
COMMENT ON COLUMN reporting.results.tps IS 'The geometric mean of the trials'' tps.';
COMMENT ON COLUMN reporting.results.transactions IS 'Successful transactions, summed.';
COMMENT ON COLUMN reporting.results.failed_transactions IS 'Failed transactions, summed.';
COMMENT ON COLUMN reporting.results.latency_mean_ms IS 'Mean latency of a transaction, from the merged histograms.';
COMMENT ON COLUMN reporting.results.latency_p50_ms IS 'Latency at percentile 50, from the merged histograms.';
COMMENT ON COLUMN reporting.results.latency_p90_ms IS 'Latency at percentile 90, from the merged histograms.';
COMMENT ON COLUMN reporting.results.latency_p95_ms IS 'Latency at percentile 95, from the merged histograms.';
COMMENT ON COLUMN reporting.results.latency_p99_ms IS 'Latency at percentile 99, from the merged histograms.';
COMMENT ON COLUMN reporting.results.latency_p999_ms IS 'Latency at percentile 99.9, from the merged histograms.';
COMMENT ON COLUMN reporting.results.latency_max_ms IS 'The highest latency, from the merged histograms.';

CREATE VIEW reporting.comparisons AS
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
       c.why ->> 'asynchronous_io' AS asynchronous_io
FROM warehouse.comparisons c;

COMMENT ON VIEW reporting.comparisons IS 'One row for each comparison in an ended run''s report.';
COMMENT ON COLUMN reporting.comparisons.run_id IS 'The run.';
COMMENT ON COLUMN reporting.comparisons.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.comparisons.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.comparisons.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.comparisons.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.comparisons.baseline IS 'The variant that it is compared with.';
COMMENT ON COLUMN reporting.comparisons.metric IS 'The primary metric, such as elapsed_ms or tps.';
COMMENT ON COLUMN reporting.comparisons.pairs IS 'Rounds in which both trials were valid.';
COMMENT ON COLUMN reporting.comparisons.baseline_value IS 'The baseline''s geometric mean over the pairs, in the metric''s unit.';
COMMENT ON COLUMN reporting.comparisons.variant_value IS 'The variant''s geometric mean over the pairs, in the metric''s unit.';
COMMENT ON COLUMN reporting.comparisons.speedup IS 'Above 1 when the variant is better, whichever way the metric points.';
COMMENT ON COLUMN reporting.comparisons.speedup_low IS 'The interval''s lower end; 95% simultaneous over the scenario''s comparisons.';
COMMENT ON COLUMN reporting.comparisons.speedup_high IS 'The interval''s upper end.';
COMMENT ON COLUMN reporting.comparisons.verdict IS 'better, worse, equivalent or inconclusive.';
COMMENT ON COLUMN reporting.comparisons.rounds_needed IS 'About how many rounds in all would settle an inconclusive verdict.';
COMMENT ON COLUMN reporting.comparisons.invalid_trials IS 'Trials of the variant and the baseline that were left out as invalid.';
COMMENT ON COLUMN reporting.comparisons.failed_trials IS 'Trials of the variant and the baseline that failed.';
COMMENT ON COLUMN reporting.comparisons.unsupported_trials IS 'Trials of the variant and the baseline that were left out as unsupported.';
COMMENT ON COLUMN reporting.comparisons.failed_transactions IS 'In all trials of the variant and the baseline.';
COMMENT ON COLUMN reporting.comparisons.differences IS 'All that differed between the two variants, as a JSON array of {kind, name, baseline, variant}.';
COMMENT ON COLUMN reporting.comparisons.moved IS 'The counters and waits that are shown to differ, for each transaction, as a JSON array of {name, baseline, variant}.';
COMMENT ON COLUMN reporting.comparisons.asynchronous_io IS 'Why asynchronous I/O could not have helped, where the data show that.';

CREATE VIEW reporting.gates AS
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
       g.rounds_needed
FROM warehouse.gates g;

COMMENT ON VIEW reporting.gates IS 'One row for each gate in an ended run''s report: one limit on one variant in one scenario on one host.';
COMMENT ON COLUMN reporting.gates.run_id IS 'The run.';
COMMENT ON COLUMN reporting.gates.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.gates.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.gates.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.gates.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.gates.baseline IS 'The variant that a max_regression is measured from.';
COMMENT ON COLUMN reporting.gates.metric IS 'What is limited.';
COMMENT ON COLUMN reporting.gates.kind IS 'max_regression, max or min.';
COMMENT ON COLUMN reporting.gates.limit_value IS 'For max_regression a share, positive for worse; otherwise in the metric''s unit.';
COMMENT ON COLUMN reporting.gates.observations IS 'Pairs for max_regression, otherwise valid trials.';
COMMENT ON COLUMN reporting.gates.estimate IS 'What was measured, in the limit''s terms.';
COMMENT ON COLUMN reporting.gates.bound IS 'Its one-sided 95% bound, on the side of the limit.';
COMMENT ON COLUMN reporting.gates.outcome IS 'passed, failed, inconclusive, or error if there was nothing valid to judge.';
COMMENT ON COLUMN reporting.gates.rounds_needed IS 'About how many rounds in all would settle an inconclusive gate.';

CREATE VIEW reporting.trial_settings AS
SELECT t.trial_id,
       s.key AS name,
       s.value
FROM warehouse.trials t
JOIN warehouse.setting_sets ON sha256 = t.setting_set
CROSS JOIN jsonb_each_text(settings) s;

COMMENT ON VIEW reporting.trial_settings IS 'One row for each trial and setting, as the workload''s role read it back.';
COMMENT ON COLUMN reporting.trial_settings.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trial_settings.name IS 'The setting, in lower case.';
COMMENT ON COLUMN reporting.trial_settings.value IS 'As SHOW prints it.';

CREATE VIEW reporting.trial_io AS
SELECT t.trial_id,
       i.backend_type,
       i.object,
       i.context,
       i.read_bytes,
       i.write_bytes,
       i.extend_bytes,
       i.hits,
       i.evictions,
       i.fsyncs,
       i.read_time_ms,
       i.write_time_ms
FROM warehouse.trials t
CROSS JOIN jsonb_to_recordset(t.io) AS i (
    backend_type text, object text, context text, read_bytes bigint, write_bytes bigint, extend_bytes bigint,
    hits bigint, evictions bigint, fsyncs bigint, read_time_ms double precision, write_time_ms double precision);

COMMENT ON VIEW reporting.trial_io IS 'One row for each trial and row of pg_stat_io that changed in it. Only 18 and later have rows for the WAL. A count is NULL where the operation cannot occur.';
COMMENT ON COLUMN reporting.trial_io.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trial_io.backend_type IS 'The kind of process that asked for the I/O, even if an io worker did it.';
COMMENT ON COLUMN reporting.trial_io.object IS 'relation, temp relation or wal.';
COMMENT ON COLUMN reporting.trial_io.context IS 'normal, bulkread, bulkwrite, vacuum or init.';
COMMENT ON COLUMN reporting.trial_io.read_bytes IS 'Read into buffers, from the page cache or the device.';
COMMENT ON COLUMN reporting.trial_io.write_bytes IS 'Written from buffers.';
COMMENT ON COLUMN reporting.trial_io.extend_bytes IS 'Added to the ends of files.';
COMMENT ON COLUMN reporting.trial_io.hits IS 'Blocks found in buffers.';
COMMENT ON COLUMN reporting.trial_io.evictions IS 'Blocks put out of buffers to make room.';
COMMENT ON COLUMN reporting.trial_io.fsyncs IS 'Calls of fsync.';
COMMENT ON COLUMN reporting.trial_io.read_time_ms IS 'Time spent waiting for reads; NULL unless track_io_timing is on.';
COMMENT ON COLUMN reporting.trial_io.write_time_ms IS 'Time spent waiting for writes; NULL unless track_io_timing is on.';

CREATE VIEW reporting.trial_waits AS
SELECT t.trial_id,
       w.backend_type,
       w.event_type AS wait_event_type,
       w.event AS wait_event,
       w.polls,
       w.wait_ms
FROM warehouse.trials t
CROSS JOIN jsonb_to_recordset(t.waits) AS w (
    backend_type text, event_type text, event text, polls bigint, wait_ms double precision);

COMMENT ON VIEW reporting.trial_waits IS 'One row for each trial, kind of process and wait event that polling saw. Idle processes are left out.';
COMMENT ON COLUMN reporting.trial_waits.trial_id IS 'The trial.';
COMMENT ON COLUMN reporting.trial_waits.backend_type IS 'Such as client backend, parallel worker or io worker.';
COMMENT ON COLUMN reporting.trial_waits.wait_event_type IS 'As in pg_stat_activity; CPU for a process that was not waiting.';
COMMENT ON COLUMN reporting.trial_waits.wait_event IS 'As in pg_stat_activity; CPU for a process that was not waiting.';
COMMENT ON COLUMN reporting.trial_waits.polls IS 'How often a process was seen there. With few, wait_ms is rough.';
COMMENT ON COLUMN reporting.trial_waits.wait_ms IS 'The estimated time there, summed over the processes.';

CREATE VIEW reporting.hosts AS
SELECT a.run_id,
       a.host,
       t.description -> 'labels' AS labels,
       hardware ->> 'operating_system' AS operating_system,
       hardware ->> 'kernel' AS kernel,
       hardware ->> 'cpu' AS cpu,
       (hardware -> 'cores')::integer AS cores,
       (hardware -> 'memory_bytes')::bigint AS memory_bytes,
       hardware ->> 'device' AS device,
       hardware ->> 'file_system' AS file_system,
       t.started_at
FROM control.assignments a
JOIN control.attempts t USING (assignment_id, attempt)
CROSS JOIN LATERAL (SELECT t.description -> 'hardware') AS described (hardware)
WHERE a.host IS NOT NULL;

COMMENT ON VIEW reporting.hosts IS 'One row for each run and host, as its agent described it when the last attempt began.';
COMMENT ON COLUMN reporting.hosts.run_id IS 'The run.';
COMMENT ON COLUMN reporting.hosts.host IS 'The host''s name.';
COMMENT ON COLUMN reporting.hosts.labels IS 'Its labels, as a JSON object.';
COMMENT ON COLUMN reporting.hosts.operating_system IS 'The distribution and its version.';
COMMENT ON COLUMN reporting.hosts.kernel IS 'The kernel''s release.';
COMMENT ON COLUMN reporting.hosts.cpu IS 'The processor''s model.';
COMMENT ON COLUMN reporting.hosts.cores IS 'Logical cores open to the agent.';
COMMENT ON COLUMN reporting.hosts.memory_bytes IS 'Physical memory.';
COMMENT ON COLUMN reporting.hosts.device IS 'What holds the agent''s data_dir.';
COMMENT ON COLUMN reporting.hosts.file_system IS 'The file system on it.';
COMMENT ON COLUMN reporting.hosts.started_at IS 'When that attempt began.';

-- The server and host behind each result.
CREATE VIEW warehouse.result_servers AS
SELECT r.run_id, r.host, r.workload, r.scenario, r.variant,
       t.pg_major, t.server_version, t.io_method, s.settings, a.description -> 'labels' AS host_labels
FROM warehouse.results r
JOIN reporting.trials t ON t.trial_id = r.first_trial_id
JOIN warehouse.trials stored ON stored.trial_id = r.first_trial_id
JOIN control.attempts a ON (a.assignment_id, a.attempt) = (stored.assignment_id, stored.attempt)
LEFT JOIN warehouse.setting_sets s ON s.sha256 = stored.setting_set;

CREATE VIEW reporting.version_comparison AS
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
WHERE b.pg_major <> v.pg_major AND NOT r.excluded;

COMMENT ON VIEW reporting.version_comparison IS 'One row for each comparison between different major versions that both have valid trials, in a run that is not excluded.';
COMMENT ON COLUMN reporting.version_comparison.run_id IS 'The run.';
COMMENT ON COLUMN reporting.version_comparison.run_name IS 'The plan''s name.';
COMMENT ON COLUMN reporting.version_comparison.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.version_comparison.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.version_comparison.baseline IS 'The variant that it is compared with.';
COMMENT ON COLUMN reporting.version_comparison.baseline_pg_major IS 'The baseline''s major version.';
COMMENT ON COLUMN reporting.version_comparison.baseline_version IS 'The baseline''s version.';
COMMENT ON COLUMN reporting.version_comparison.baseline_io_method IS 'The baseline''s io_method; sync on versions without the setting.';
COMMENT ON COLUMN reporting.version_comparison.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.version_comparison.variant_pg_major IS 'The variant''s major version.';
COMMENT ON COLUMN reporting.version_comparison.variant_version IS 'The variant''s version.';
COMMENT ON COLUMN reporting.version_comparison.variant_io_method IS 'The variant''s io_method; sync on versions without the setting.';
COMMENT ON COLUMN reporting.version_comparison.metric IS 'The primary metric, such as elapsed_ms or tps.';
COMMENT ON COLUMN reporting.version_comparison.pairs IS 'Rounds in which both trials were valid.';
COMMENT ON COLUMN reporting.version_comparison.baseline_value IS 'The baseline''s geometric mean over the pairs, in the metric''s unit.';
COMMENT ON COLUMN reporting.version_comparison.variant_value IS 'The variant''s geometric mean over the pairs, in the metric''s unit.';
COMMENT ON COLUMN reporting.version_comparison.speedup IS 'Above 1 when the variant is better, whichever way the metric points.';
COMMENT ON COLUMN reporting.version_comparison.speedup_low IS 'The interval''s lower end; 95% simultaneous over the scenario''s comparisons.';
COMMENT ON COLUMN reporting.version_comparison.speedup_high IS 'The interval''s upper end.';
COMMENT ON COLUMN reporting.version_comparison.verdict IS 'better, worse, equivalent or inconclusive.';
COMMENT ON COLUMN reporting.version_comparison.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.version_comparison.host_labels IS 'The host''s labels at the time, as a JSON object.';
COMMENT ON COLUMN reporting.version_comparison.differing_settings IS 'The settings that both versions have and that differed, defaults included, as {name: {baseline, variant}}.';
COMMENT ON COLUMN reporting.version_comparison.ended_at IS 'When the run ended.';

CREATE VIEW reporting.history AS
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
       p.change ->> 'detail' AS change_detail
FROM warehouse.points p
JOIN warehouse.series s USING (series_id)
JOIN control.runs r USING (run_id);

COMMENT ON VIEW reporting.history IS 'One row for each point in a series: a completed run''s result. A series is a plan''s name, workload, scenario, variant, host, dataset version and metric.';
COMMENT ON COLUMN reporting.history.series_id IS 'The series.';
COMMENT ON COLUMN reporting.history.plan IS 'The plan''s name.';
COMMENT ON COLUMN reporting.history.workload IS 'The workload, by its name in the plan.';
COMMENT ON COLUMN reporting.history.scenario IS 'The swept values, such as cache=cold,clients=10; default when nothing is swept.';
COMMENT ON COLUMN reporting.history.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.history.host IS 'The host that it was measured on.';
COMMENT ON COLUMN reporting.history.dataset_version IS 'The dump or data directory that the data came from, as name@version; NULL for data that the plan builds.';
COMMENT ON COLUMN reporting.history.metric IS 'The primary metric, such as elapsed_ms or tps.';
COMMENT ON COLUMN reporting.history.run_id IS 'The run.';
COMMENT ON COLUMN reporting.history.measured_at IS 'When the run ended. Order a series by it.';
COMMENT ON COLUMN reporting.history.value IS 'The geometric mean of the metric over the valid trials.';
COMMENT ON COLUMN reporting.history.trials IS 'The number of valid trials.';
COMMENT ON COLUMN reporting.history.labels IS 'The run''s labels, such as commit and branch, as a JSON object.';
COMMENT ON COLUMN reporting.history.imported IS 'It came from the output of pgbench.';
COMMENT ON COLUMN reporting.history.excluded IS 'The run is excluded, and this point has no part in any change point.';
COMMENT ON COLUMN reporting.history.annotation IS 'What someone said about the run.';
COMMENT ON COLUMN reporting.history.server_version IS 'As the server reported it.';
COMMENT ON COLUMN reporting.history.kernel IS 'The kernel''s release.';
COMMENT ON COLUMN reporting.history.hardware IS 'The cores, memory and device, in words.';
COMMENT ON COLUMN reporting.history.is_change_point IS 'It is the first point of a new level.';
COMMENT ON COLUMN reporting.history.level_before IS 'At a change point, the median of the old level, in the metric''s unit.';
COMMENT ON COLUMN reporting.history.level_after IS 'At a change point, the median of the new level.';
COMMENT ON COLUMN reporting.history.change_cause IS 'What changed along with it: hardware, kernel, postgres, plan, or unexplained.';
COMMENT ON COLUMN reporting.history.change_detail IS 'That in words.';

CREATE VIEW reporting.measured_capacity AS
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
       c.searched
FROM warehouse.capacities c;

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

CREATE VIEW reporting.scalability AS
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
       s.peak_extrapolated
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

CREATE VIEW reporting.capacity AS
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
       extract(day FROM now() - o.ended_at)::integer AS age_days
FROM warehouse.service_options o;

COMMENT ON VIEW reporting.capacity IS 'One row for each service in the planner''s file and each instance class and variant measured for it. The current row has the instances of today; each other is sized to last the horizon. It assumes that load divides evenly among instances.';
COMMENT ON COLUMN reporting.capacity.service IS 'The service.';
COMMENT ON COLUMN reporting.capacity.team IS 'Its team.';
COMMENT ON COLUMN reporting.capacity.plan IS 'The plan that stands for its load.';
COMMENT ON COLUMN reporting.capacity.workload IS 'The workload in that plan.';
COMMENT ON COLUMN reporting.capacity.instance_class IS 'The machine.';
COMMENT ON COLUMN reporting.capacity.variant IS 'The variant, by its name in the plan.';
COMMENT ON COLUMN reporting.capacity.is_current IS 'The service runs on this today.';
COMMENT ON COLUMN reporting.capacity.status IS 'measured, unmeasured, or slo_not_met if no rate qualified.';
COMMENT ON COLUMN reporting.capacity.capacity_tps IS 'Of one instance, from the latest run that is not excluded.';
COMMENT ON COLUMN reporting.capacity.at_least IS 'The highest rate that was tried qualified, so the true capacity may be higher.';
COMMENT ON COLUMN reporting.capacity.low_tps IS 'The least that a single round gave.';
COMMENT ON COLUMN reporting.capacity.high_tps IS 'The most that a single round gave.';
COMMENT ON COLUMN reporting.capacity.within_noise IS 'That spread overlaps the current row''s, so this may be no faster or slower.';
COMMENT ON COLUMN reporting.capacity.demand_tps IS 'The service''s peak, grown from its date to today.';
COMMENT ON COLUMN reporting.capacity.growth_per_month IS 'As a share, compounded.';
COMMENT ON COLUMN reporting.capacity.instances IS 'As the planner has them for the current row; otherwise instances_needed.';
COMMENT ON COLUMN reporting.capacity.utilization IS 'Today''s demand as a share of what those instances can serve.';
COMMENT ON COLUMN reporting.capacity.months_left IS 'Until utilisation reaches the planner''s limit; 0 if it has, and NULL if it never will or there is no capacity.';
COMMENT ON COLUMN reporting.capacity.runs_out_month IS 'The month in which it does.';
COMMENT ON COLUMN reporting.capacity.instances_needed IS 'To stay within that limit until the horizon.';
COMMENT ON COLUMN reporting.capacity.currency IS 'Of the three columns that follow.';
COMMENT ON COLUMN reporting.capacity.monthly_cost IS 'Of the row''s instances; NULL without a price.';
COMMENT ON COLUMN reporting.capacity.horizon_monthly_cost IS 'With as many more instances as the horizon needs.';
COMMENT ON COLUMN reporting.capacity.monthly_saving IS 'The current row''s horizon_monthly_cost less this row''s; below 0 if this costs more.';
COMMENT ON COLUMN reporting.capacity.run_id IS 'The run that measured the capacity.';
COMMENT ON COLUMN reporting.capacity.measured_at IS 'When it ended.';
COMMENT ON COLUMN reporting.capacity.age_days IS 'Whole days since then.';

GRANT SELECT ON ALL TABLES IN SCHEMA reporting TO pgtrial_reader;
