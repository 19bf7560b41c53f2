package io.pgtrial.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.report.Csv;
import io.pgtrial.report.Figures;
import io.pgtrial.report.TextTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Set;

/** The rows of a query, as a table or as CSV. NULL is an empty cell. */
public final class ResultText {
  private static final Set<Integer> NUMERIC_TYPES =
      Set.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.REAL, Types.DOUBLE, Types.NUMERIC);

  private ResultText() {}

  public static String table(ResultSet rows) throws SQLException {
    TextTable table = new TextTable(headings(rows));
    for (int column = 0; column < rows.getMetaData().getColumnCount(); column++) {
      if (NUMERIC_TYPES.contains(rows.getMetaData().getColumnType(column + 1))) {
        table.alignRight(column);
      }
    }
    long count = 0;
    for (; rows.next(); count++) {
      table.add(cells(rows));
    }
    return table + "(" + Figures.count(count, "row") + ")\n";
  }

  public static void printCsv(ResultSet rows, PrintStream out) throws SQLException, IOException {
    Writer csv = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    csv.write(Csv.line(Arrays.stream(headings(rows))));
    while (rows.next()) {
      csv.write(Csv.line(Arrays.stream(cells(rows))));
    }
    csv.flush();
  }

  private static String[] headings(ResultSet rows) throws SQLException {
    String[] headings = new String[rows.getMetaData().getColumnCount()];
    for (int column = 0; column < headings.length; column++) {
      headings[column] = rows.getMetaData().getColumnLabel(column + 1);
    }
    return headings;
  }

  private static String[] cells(ResultSet rows) throws SQLException {
    String[] cells = new String[rows.getMetaData().getColumnCount()];
    for (int column = 0; column < cells.length; column++) {
      cells[column] = requireNonNullElse(rows.getString(column + 1), "");
    }
    return cells;
  }
}
