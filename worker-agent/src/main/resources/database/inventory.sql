-- Lists all that ANALYZE estimates, each with a state that changes whenever its rows or its definition do.
-- The parameter says whether an ANALYZE also counts as a change.
WITH RECURSIVE family (head, member) AS (
    SELECT oid, oid FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 'p', 'm') AND relpersistence <> 't'
    UNION SELECT head, inhrelid FROM family JOIN pg_inherits ON inhparent = member
), tables AS (
    SELECT head AS oid,
           sum(greatest(reltuples, 0)) FILTER (WHERE relkind <> 'p') > 300 * current_setting('default_statistics_target')::int AS sampled,
           md5(string_agg(concat_ws(' ', member, relfilenode, pg_stat_get_tuples_inserted(member), pg_stat_get_tuples_updated(member),
                                    pg_stat_get_tuples_deleted(member), CASE WHEN ? THEN pg_stat_get_analyze_count(member) END,
                                    CASE WHEN NOT current_setting('track_counts')::boolean THEN clock_timestamp() END,
                                    current_setting('default_statistics_target')), ',' ORDER BY member)) AS state
    FROM family JOIN pg_class ON pg_class.oid = member GROUP BY head
), relations AS (
    SELECT oid, oid AS table_oid, sampled, state FROM tables
    UNION ALL
    SELECT indexrelid, indrelid, sampled, concat_ws(' ', state, indexrelid, pg_relation_filenode(indexrelid)) FROM tables JOIN pg_index ON indrelid = oid
)
SELECT 'ROW_COUNT', oid::regclass::text, '', oid::bigint, table_oid::regclass::text, sampled, state FROM relations
UNION ALL
SELECT 'COLUMN', oid::regclass::text, attname::text, oid::bigint, table_oid::regclass::text, sampled,
       concat_ws(' ', state, attnum, atttypid, attcollation, attstattarget, attoptions)
FROM relations JOIN pg_attribute ON attrelid = oid
WHERE attnum > 0 AND NOT attisdropped AND NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = attrelid AND indkey[attnum - 1] <> 0)
UNION ALL
SELECT 'EXTENDED', stxnamespace::regnamespace::text, stxname::text, extended.oid::bigint, stxrelid::regclass::text, sampled,
       concat_ws(' ', state, extended.oid, stxstattarget)
FROM tables JOIN pg_statistic_ext AS extended ON stxrelid = tables.oid
