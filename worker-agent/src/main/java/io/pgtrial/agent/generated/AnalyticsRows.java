package io.pgtrial.agent.generated;

import io.pgtrial.driver.jdbc.Wire;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.function.Supplier;

/** The rows of TPC-H's tables, from Trino's port of the specification's own generator. */
final class AnalyticsRows {
  /**
   * Comments are cut from this much generated text, as the specification has it. The library's own
   * copy would stay in the heap for ever.
   */
  private static final int TEXT_BYTES = 300 << 20;

  private AnalyticsRows() {}

  static void load(Wire wire, double scale) throws SQLException {
    Distributions words = Distributions.getDefaultDistributions();
    TextPool pool = new TextPool(TEXT_BYTES, words);
    Supplier<TextPool> text = () -> pool;
    copy(wire, TpchTable.REGION, new RegionGenerator(words, text));
    copy(wire, TpchTable.NATION, new NationGenerator(words, text));
    copy(wire, TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text));
    copy(wire, TpchTable.PART, new PartGenerator(scale, 1, 1, words, text));
    copy(wire, TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text));
    copy(wire, TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text));
    copy(wire, TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text));
    copy(wire, TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text));
  }

  private static <E extends TpchEntity> void copy(
      Wire wire, TpchTable<E> table, Iterable<E> generator) throws SQLException {
    try (CopyRows rows = new CopyRows(wire, table.getTableName())) {
      for (E row : generator) {
        for (TpchColumn<E> column : table.getColumns()) {
          switch (column.getType().getBase()) {
            case IDENTIFIER -> rows.numbers(column.getIdentifier(row));
            case INTEGER -> rows.numbers(column.getInteger(row));
            case DOUBLE -> rows.decimal(Math.round(100 * column.getDouble(row)), 2);
            case DATE -> rows.text(LocalDate.ofEpochDay(column.getDate(row)).toString());
            case VARCHAR -> rows.text(column.getString(row));
          }
        }
        rows.endRow();
      }
    }
  }
}
