CREATE OR REPLACE VIEW reporting.samples AS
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

GRANT SELECT ON reporting.samples TO pgtrial_reader;
