package io.pgtrial.driver.answers;

import java.util.List;

/**
 * What the open transaction has done to one table, and the queries that find the rows it stored. A
 * partition counts as its root.
 *
 * @param stored the rows that were inserted or updated
 * @param pages the size of the table, with its partitions
 */
record WrittenTable(Answer.Table source, long stored, long deleted, long pages) {
  /** New rows usually go to a table's last pages, so looking there first saves a whole scan. */
  private static final int LAST_PAGES = 128;

  private static final String COUNTERS =
      """
      SELECT pg_catalog.format('%%s.%%I', root.relnamespace::pg_catalog.regnamespace, root.relname),
             pg_catalog.sum(pg_catalog.pg_stat_get_xact_tuples_inserted(c.oid) + pg_catalog.pg_stat_get_xact_tuples_updated(c.oid)),
             pg_catalog.sum(pg_catalog.pg_stat_get_xact_tuples_deleted(c.oid)),
             coalesce((SELECT pg_catalog.sum(pg_catalog.pg_relation_size(relid)) FROM pg_catalog.pg_partition_tree(root.oid)),
                      pg_catalog.pg_relation_size(root.oid))::bigint / pg_catalog.current_setting('block_size')::int
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_class root ON root.oid = coalesce(pg_catalog.pg_partition_root(c.oid), c.oid)
      WHERE c.oid IN (%s) AND c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
      GROUP BY root.oid, root.relnamespace, root.relname ORDER BY 1
      """;

  /** Returns a query with one row for each table among the relations that have these OIDs. */
  static String query(List<String> relations) {
    return COUNTERS.formatted(String.join(", ", relations));
  }

  /** Reads a row of {@link #query}. */
  static WrittenTable of(List<String> row) {
    return new WrittenTable(
        new Answer.Table(row.getFirst()),
        Long.parseLong(row.get(1)),
        Long.parseLong(row.get(2)),
        Long.parseLong(row.get(3)));
  }

  long changed() {
    return stored + deleted;
  }

  /** Whether some of the stored rows outlast the transaction's own deletions. */
  boolean mustHaveRows() {
    return stored > deleted;
  }

  /** The rows of this transaction have an age of 0, and those of its subtransactions less. */
  String allRows() {
    return "SELECT * FROM %s WHERE pg_catalog.age(xmin) BETWEEN -1000000 AND 0"
        .formatted(source.name());
  }

  String rowsNearTheEnd() {
    return allRows() + " AND ctid >= '(" + Math.max(0, pages - LAST_PAGES) + ",0)'";
  }
}
