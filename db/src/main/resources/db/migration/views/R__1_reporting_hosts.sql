CREATE OR REPLACE VIEW reporting.hosts AS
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

GRANT SELECT ON reporting.hosts TO pgtrial_reader;
