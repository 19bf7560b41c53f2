-- Copies the warehouse's one run pgtrial.copies times, over three years, with 100 samples for each trial.
SET session_replication_role = replica;

CREATE TEMPORARY TABLE copies AS
SELECT number, gen_random_uuid() AS run_id, gen_random_uuid() AS assignment_id, (number - 1) / 100 AS plan,
       now() - interval '3 years' * (1 - number / current_setting('pgtrial.copies')::float) AS at
FROM generate_series(1, current_setting('pgtrial.copies')::integer) AS number;

CREATE FUNCTION pg_temp.copy(name regclass, changes text, among text = 'copies') RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO %1$s OVERRIDING SYSTEM VALUE
                    SELECT copy.* FROM %3$s c, %1$s original, jsonb_populate_record(original, jsonb_build_object(%2$s)) copy',
                   name, changes, among);
END
$$;

SELECT pg_temp.copy('control.runs', $$ 'run_id', c.run_id, 'position', 1 + c.number, 'name', 'plan-' || c.plan,
                                       'idempotency_key', NULL, 'submitted_at', c.at, 'ended_at', c.at $$);
SELECT pg_temp.copy('control.assignments', $$ 'run_id', c.run_id, 'assignment_id', c.assignment_id $$);
SELECT pg_temp.copy('control.attempts', $$ 'assignment_id', c.assignment_id $$);
SELECT pg_temp.copy('warehouse.trials', $$ 'trial_id', 100 * c.number + original.trial_id, 'run_id', c.run_id,
                                           'assignment_id', c.assignment_id, 'started_at', c.at $$);
SELECT pg_temp.copy('warehouse.results', $$ 'run_id', c.run_id, 'first_trial_id', 100 * c.number + original.first_trial_id $$);
SELECT pg_temp.copy(name::regclass, $$ 'run_id', c.run_id $$)
FROM unnest(ARRAY['warehouse.comparisons', 'warehouse.capacities']) AS name;
SELECT pg_temp.copy('warehouse.series', $$ 'series_id', 100 * (c.plan + 1) + original.series_id, 'plan', 'plan-' || c.plan,
                                           'sha256', c.plan || original.sha256 $$, '(SELECT DISTINCT plan FROM copies)');
SELECT pg_temp.copy('warehouse.points', $$ 'series_id', 100 * (c.plan + 1) + original.series_id, 'run_id', c.run_id,
                                           'measured_at', c.at $$);

SELECT warehouse.add_sample_month(month) FROM (SELECT DISTINCT date_trunc('month', at) FROM copies) AS months (month);
INSERT INTO warehouse.samples (
    trial_id, second, sampled_at, duration_ms, transactions, failed_transactions,
    latency_mean_ms, latency_p50_ms, latency_p99_ms, latency_max_ms)
SELECT trial_id, second, started_at + second * interval '1 s', 999 + 2 * random(), 1000 * random(), 0, random(), random(), random(), random()
FROM warehouse.trials, generate_series(1, 100) AS second
WHERE trial_id > 100;
