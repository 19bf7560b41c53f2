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

GRANT SELECT ON reporting.version_comparison TO pgtrial_reader;
