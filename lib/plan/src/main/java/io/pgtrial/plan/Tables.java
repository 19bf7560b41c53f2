package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.SWEPT;
import static io.pgtrial.document.ValueType.FRACTION;
import static io.pgtrial.document.ValueType.integer;
import static io.pgtrial.document.ValueType.number;
import static io.pgtrial.document.ValueType.wholeNumber;

import io.pgtrial.document.Key;
import io.pgtrial.document.ValueType;
import io.pgtrial.document.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The built-in tables that a workload starts from, and the keys that size them.
 *
 * @param afterPrepare statements whose effect the preparation would undo
 * @param bytes about their size
 */
record Tables(
    List<String> setup, List<String> afterPrepare, long bytes, @Nullable Generated generated) {
  static final Tables NONE = new Tables(List.of(), List.of(), 0, null);

  /** The scan table's indexed column has this many distinct values, each equally frequent. */
  static final int KEY_VALUES = 10_000;

  private static final int SCAN_BYTES_PER_ROW = 170;
  private static final long PGBENCH_BYTES_PER_SCALE = 15 << 20;
  private static final long BYTES_FOR_A_WAREHOUSE = 95 << 20;
  private static final long BYTES_AT_SCALE_FACTOR_1 = 1400L << 20;

  /** A share of the scan table's rows, read as the count of key values that make it up. */
  private static final ValueType<Long> SHARE_OF_KEYS =
      FRACTION
          .map(share -> Math.round(share * KEY_VALUES))
          .only(keys -> keys > 0, "at least 0.01%");

  static final Key<Long> ROWS =
      Key.of("rows", wholeNumber(1, Integer.MAX_VALUE), "Rows in the scan table.", SWEPT)
          .orElse(1_000_000);
  static final Key<Long> SELECTIVITY =
      Key.of("selectivity", SHARE_OF_KEYS, "The share of rows that the scan selects.", SWEPT)
          .orElse("1%");
  static final Key<Long> DEAD_FRACTION =
      Key.of("dead_fraction", SHARE_OF_KEYS, "The share of rows deleted before VACUUM.")
          .orElse("10%");
  static final Key<Integer> SCALE =
      Key.of(
          "scale",
          integer(1, 1_000_000),
          "pgbench's scale factor. Default: 10, and no tables for a script.",
          SWEPT);
  static final Key<Integer> WAREHOUSES =
      Key.of(
              "warehouses",
              integer(1, 10_000),
              "The size of order-entry's data, about 100 MB each.",
              SWEPT)
          .orElse(4);

  /** Below a scale factor of 0.01, the generator would repeat a part's suppliers. */
  static final Key<Double> SCALE_FACTOR =
      Key.of(
              "scale_factor",
              number(0.01, 1000),
              "The size of analytics' data, about 1.5 GB at 1.",
              SWEPT)
          .orElse(0.1);

  static Tables scan(Values values) {
    return new Tables(
        BuiltIns.statements(
            "scan-table", Map.of("rows", values.get(ROWS), "key_values", KEY_VALUES)),
        List.of(),
        values.get(ROWS) * SCAN_BYTES_PER_ROW,
        null);
  }

  static Tables withDeadRows(Values values) {
    Tables scan = scan(values);
    return new Tables(
        scan.setup,
        BuiltIns.statements("dead-rows", Map.of("keys", values.get(DEAD_FRACTION))),
        scan.bytes,
        null);
  }

  /** A dataset brings its own tables, and a script without a scale needs none. */
  static Tables pgbench(Values values) {
    return values
        .find(SCALE)
        .filter(_ -> values.find(WorkloadKeys.DATASET).isEmpty())
        .map(
            scale ->
                new Tables(
                    BuiltIns.pgbenchDataset(scale),
                    List.of(),
                    scale * PGBENCH_BYTES_PER_SCALE,
                    null))
        .orElse(NONE);
  }

  static Tables orderEntry(Values values) {
    return generated(WorkloadType.ORDER_ENTRY, values.get(WAREHOUSES), BYTES_FOR_A_WAREHOUSE);
  }

  static Tables analytics(Values values) {
    return generated(WorkloadType.ANALYTICS, values.get(SCALE_FACTOR), BYTES_AT_SCALE_FACTOR_1);
  }

  private static Tables generated(WorkloadType type, double size, long bytesEach) {
    return new Tables(
        List.of(), List.of(), Math.round(size * (double) bytesEach), new Generated(type, size));
  }
}
