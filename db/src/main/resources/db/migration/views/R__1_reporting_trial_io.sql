CREATE OR REPLACE VIEW reporting.trial_io AS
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

GRANT SELECT ON reporting.trial_io TO pgtrial_reader;
