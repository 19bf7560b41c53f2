-- Each variant on 18 against one on 17 on the same hardware, for the page of versions.
CREATE OR REPLACE VIEW warehouse.upgrade_comparisons AS
WITH compared AS NOT MATERIALIZED (
    SELECT c.*, r.name AS run_name, r.ended_at, b.pg_major AS baseline_major, b.io_method AS baseline_method,
           v.pg_major AS major, v.io_method AS method, v.host_labels,
           -- A setting that only one version has, such as io_workers, is part of that version.
           (SELECT coalesce(string_agg(found ->> 'name', ', '), '') FROM jsonb_array_elements(c.why -> 'differences') AS found
            WHERE found ->> 'kind' = 'setup'
               OR (found ->> 'kind' = 'setting' AND found ->> 'name' <> 'io_method'
                   AND num_nulls(found ->> 'baseline', found ->> 'variant') = 0)) AS tuned
    FROM warehouse.comparisons c
    JOIN control.runs r USING (run_id)
    JOIN warehouse.result_servers b
        ON (b.run_id, b.host, b.workload, b.scenario, b.variant) = (c.run_id, c.host, c.workload, c.scenario, c.baseline)
    JOIN warehouse.result_servers v
        ON (v.run_id, v.host, v.workload, v.scenario, v.variant) = (c.run_id, c.host, c.workload, c.scenario, c.variant)
    WHERE NOT r.excluded AND c.speedup IS NOT NULL AND c.emulated IS NOT DISTINCT FROM c.baseline_emulated
)
SELECT c.run_id, c.run_name, c.host, c.ended_at, c.emulated IS NOT NULL AS emulated,
       concat_ws(' ', c.workload, nullif(nullif(trim(',' FROM regexp_replace(c.scenario, '(^|,)disk=[^,]*', '')), 'default'), '')) AS title,
       coalesce('emulated ' || c.emulated, c.host_labels ->> 'storage', 'unlabelled storage') AS storage,
       turned.*
FROM compared c,
LATERAL (
    SELECT c.method, c.speedup, c.speedup_low, c.speedup_high, c.verdict, c.tuned
    WHERE (c.baseline_major, c.major) = (17, 18)
    UNION ALL
    SELECT c.baseline_method, 1 / c.speedup, 1 / nullif(c.speedup_high, 0), 1 / nullif(c.speedup_low, 0),
           CASE c.verdict WHEN 'better' THEN 'worse' WHEN 'worse' THEN 'better' ELSE c.verdict END, c.tuned
    WHERE (c.baseline_major, c.major) = (18, 17)
    UNION ALL
    -- With 18 as the baseline, its other variants have a ratio to 17 but no interval.
    SELECT other.method, other.speedup / c.speedup, NULL, NULL, 'not compared directly', concat_ws(', ', nullif(c.tuned, ''), nullif(other.tuned, ''))
    FROM compared other
    WHERE (c.baseline_major, c.major, other.major) = (18, 17, 18)
      AND (other.run_id, other.host, other.workload, other.scenario) = (c.run_id, c.host, c.workload, c.scenario)
) AS turned (io_method, speedup, low, high, verdict, tuned);
