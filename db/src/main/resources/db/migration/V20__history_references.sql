-- A dataset's series goes on across its dumps, and a point past its gate's limit needs accepting.

-- The version of the data moves from the series to its points.
UPDATE warehouse.points p SET circumstances = circumstances || jsonb_build_object('dataset', s.dataset_version)
FROM warehouse.series s WHERE s.series_id = p.series_id AND s.dataset_version IS NOT NULL;

ALTER TABLE warehouse.series RENAME dataset_version TO dataset;
UPDATE warehouse.series SET dataset = split_part(dataset, '@', 1) WHERE dataset IS NOT NULL;

-- The names together can be too long for an index, so their hash is a series' key.
CREATE FUNCTION warehouse.series_key(
    plan text, workload text, scenario text, variant text, host text, dataset text, metric text, interleaved boolean, emulated text)
RETURNS text LANGUAGE sql STABLE
RETURN encode(sha256(convert_to(jsonb_build_array(
    plan, workload, scenario, variant, host, coalesce(dataset, ''), metric, interleaved, coalesce(emulated, ''))::text, 'UTF8')), 'hex');

-- The series of one dataset's dumps become one, which keeps the first one's id.
UPDATE warehouse.points p SET series_id = first_id
FROM (SELECT series_id,
             min(series_id) OVER (PARTITION BY plan, workload, scenario, variant, host, dataset, metric, interleaved, emulated) AS first_id
      FROM warehouse.series) s
WHERE s.series_id = p.series_id AND s.series_id <> first_id;
DELETE FROM warehouse.series s WHERE NOT EXISTS (SELECT FROM warehouse.points WHERE series_id = s.series_id);
UPDATE warehouse.series SET sha256 = warehouse.series_key(plan, workload, scenario, variant, host, dataset, metric, interleaved, emulated);

CREATE TABLE control.acceptances (
    run_id      uuid PRIMARY KEY REFERENCES control.runs ON DELETE CASCADE,
    accepted_by text NOT NULL,
    accepted_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
