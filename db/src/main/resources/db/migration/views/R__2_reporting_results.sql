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
COMMENT ON COLUMN reporting.results.emulated IS 'The emulated disk and limits, such as gp3+2cpus. NULL for real hardware.';

GRANT SELECT ON reporting.results TO pgtrial_reader;
