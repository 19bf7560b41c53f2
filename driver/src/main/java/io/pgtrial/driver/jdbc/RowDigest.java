package io.pgtrial.driver.jdbc;

import static io.pgtrial.driver.jdbc.Fingerprint.mix;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.internal.Texts;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Folds the messages of one statement's result into a {@link ResultDigest} as they arrive. It holds
 * only the first bytes of each value in one row, so a result of any size fits.
 */
public final class RowDigest implements ResultSink {
  private static final int FLOAT4 = 700;
  private static final int FLOAT8 = 701;

  /** The relative error that summing in another order may cause, for each floating-point type. */
  private static final Map<Integer, Double> ROUNDING = Map.of(FLOAT4, 1e-3, FLOAT8, 1e-9);

  private static final int SAMPLE_CHARACTERS = 200;

  /** A longer value is still hashed whole, but is left out of the masked hash. */
  private static final int KEPT_BYTES = 8192;

  /** These parts of a value come from a clock or a generator when they change by themselves. */
  private static final Pattern TIME_OR_UUID =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private static final int ISO_SECONDS = "2000-01-01 00:00:00".length();

  /**
   * A column's description has its table and its position before its type, and its size, modifier
   * and format after it.
   */
  private static final int BYTES_BEFORE_TYPE = 6;

  private static final int BYTES_AFTER_TYPE = 8;

  /** One column, with its value in the row that is arriving. */
  private static final class Cell {
    final String name;
    final int type;
    final double rounding;
    final Fingerprint.Builder values = new Fingerprint.Builder();
    byte[] start = new byte[0];
    boolean selected;
    long nulls;
    double sum;
    long masked;

    /** The value's length in bytes, which is -1 for NULL. */
    int length;

    long hash;

    /** The value if it is a finite floating-point number. */
    @Nullable Double number;

    Cell(String name, int type, double rounding) {
      this.rounding = rounding;
      this.name = name;
      this.type = type;
    }

    String text() {
      return length < 0 ? "NULL" : new String(start, 0, Math.min(length, start.length), UTF_8);
    }

    /** Adds the value to what can be compared of a column whose values never repeat. */
    void summarise() {
      masked += maskedHash();
      if (length < 0) {
        nulls++;
      } else if (ResultDigest.Column.INTEGERS.contains(type)) {
        sum += (double) Long.parseLong(text());
      } else if (ResultDigest.Column.TIMESTAMPS.contains(type)
          && length >= ISO_SECONDS
          && start[4] == '-'
          && !text().endsWith("BC")) {
        sum +=
            (double)
                LocalDateTime.parse(text().substring(0, ISO_SECONDS).replace(' ', 'T'))
                    .toEpochSecond(ZoneOffset.UTC);
      }
    }

    /** Hashes the value without its dates, times and UUIDs. Each of those has a dash or a colon. */
    long maskedHash() {
      if (length > KEPT_BYTES) {
        return 0;
      }
      for (int index = 1; index < length; index++) {
        if (start[index] == '-' || start[index] == ':') {
          return mix(0, TIME_OR_UUID.matcher(text()).replaceAll("").hashCode());
        }
      }
      return hash;
    }

    long hashWithoutFloats() {
      return number == null ? hash : 0;
    }

    void addFloatTo(Fingerprint.Builder fingerprint, long place) {
      if (number != null) {
        fingerprint.addFloat(number, place, rounding);
      }
    }
  }

  private final Function<List<String>, Set<Integer>> selection;
  private final Set<String> tables;
  private final boolean keepsSample;
  private final ByteArrayOutputStream message = new ByteArrayOutputStream();
  private final List<Cell> cells = new ArrayList<>();
  private final Fingerprint.Builder rows = new Fingerprint.Builder();
  private final Fingerprint.Builder order = new Fingerprint.Builder();
  private final NavigableSet<String> sample = new TreeSet<>();

  /** Two checksums with different polynomials together make a fast hash of 64 bits. */
  private final CRC32 high = new CRC32();

  private final CRC32C low = new CRC32C();

  private String command = "";
  private long count;

  /** The place in the row that is arriving. A row begins with its count of columns, at -1. */
  private int column = -1;

  private int lengthBytesLeft = Short.BYTES;
  private int length;
  private int valueBytesLeft;

  /**
   * The function gets the columns' names, and gives the positions of those to select, from 0. A
   * number that is read straight from one of the tables, which are given by their OIDs, gets no
   * allowance for rounding.
   */
  public RowDigest(
      Function<List<String>, Set<Integer>> selection, Set<String> tables, boolean keepsSample) {
    this.tables = tables;
    this.selection = selection;
    this.keepsSample = keepsSample;
  }

  public ResultDigest result() {
    return new ResultDigest(
        command,
        count,
        cells.stream()
            .map(
                cell ->
                    new ResultDigest.Column(
                        cell.name,
                        cell.type,
                        cell.selected,
                        cell.values.build(),
                        cell.nulls,
                        cell.sum,
                        cell.masked))
            .toList(),
        rows.build(),
        order.build(),
        List.copyOf(sample));
  }

  @Override
  public void append(byte[] bytes, int offset, int size) {
    message.write(bytes, offset, size);
  }

  @Override
  public void endDescription() {
    ByteBuffer body = takeMessage();
    cells.clear();
    for (int left = body.getShort(); left > 0; left--) {
      String name = string(body);
      boolean isStored = tables.contains(Integer.toUnsignedString(body.getInt(body.position())));
      int type = body.position(body.position() + BYTES_BEFORE_TYPE).getInt();
      cells.add(new Cell(name, type, isStored ? 0 : ROUNDING.getOrDefault(type, 0.0)));
      body.position(body.position() + BYTES_AFTER_TYPE);
    }
    selection
        .apply(cells.stream().map(cell -> cell.name).toList())
        .forEach(position -> cells.get(position).selected = true);
  }

  /** Reads the command tag, which ends with a count if the command has one. */
  @Override
  public void endCommand() {
    List<String> words = List.of(string(takeMessage()).split(" ", -1));
    command = words.getFirst();
    if (words.getLast().matches("\\d+")) {
      count = Long.parseLong(words.getLast());
    }
  }

  @Override
  public void appendRow(byte[] bytes, int offset, int size) {
    for (int from = offset; from < offset + size; ) {
      if (lengthBytesLeft > 0) {
        length = length << Byte.SIZE | Byte.toUnsignedInt(bytes[from++]);
        lengthBytesLeft--;
        valueBytesLeft = column < 0 ? 0 : Math.max(0, length);
      } else {
        int taken = Math.min(valueBytesLeft, offset + size - from);
        appendValue(bytes, from, taken);
        valueBytesLeft -= taken;
        from += taken;
      }
      if (lengthBytesLeft == 0 && valueBytesLeft == 0) {
        endValue();
      }
    }
  }

  private void appendValue(byte[] bytes, int offset, int size) {
    high.update(bytes, offset, size);
    low.update(bytes, offset, size);
    int seen = length - valueBytesLeft;
    if (seen < KEPT_BYTES) {
      Cell cell = cells.get(column);
      if (cell.start.length < Math.min(length, KEPT_BYTES)) {
        cell.start = new byte[Math.min(length, KEPT_BYTES)];
      }
      System.arraycopy(bytes, offset, cell.start, seen, Math.min(size, KEPT_BYTES - seen));
    }
  }

  private void endValue() {
    if (column >= 0) {
      Cell cell = cells.get(column);
      cell.length = length;
      cell.hash = mix(length, high.getValue() << Integer.SIZE | low.getValue());
      double number =
          length >= 0 && ROUNDING.containsKey(cell.type)
              ? Double.parseDouble(cell.text())
              : Double.NaN;
      cell.number = Double.isFinite(number) ? number : null;
      cell.values.add(cell.hash, cell.hashWithoutFloats());
      cell.addFloatTo(cell.values, 0);
      cell.summarise();
      high.reset();
      low.reset();
    }
    length = 0;
    lengthBytesLeft = Integer.BYTES;
    if (++column == cells.size()) {
      endRow();
      column = -1;
      lengthBytesLeft = Short.BYTES;
    }
  }

  private void endRow() {
    long exact = 0;
    long others = 0;
    for (Cell cell : cells) {
      if (cell.selected) {
        exact = mix(exact, cell.hash);
        others = mix(others, cell.hashWithoutFloats());
      }
    }
    rows.add(exact, others);
    order.add(mix(count, exact), mix(count, others));
    long place = others;
    for (Cell cell : cells) {
      if (cell.selected) {
        place = mix(place, 0);
        cell.addFloatTo(rows, place);
        cell.addFloatTo(order, mix(count, place));
      }
    }
    count++;
    if (keepsSample) {
      keepInSample();
    }
  }

  private void keepInSample() {
    String row =
        cells.stream()
            .filter(cell -> cell.selected)
            .map(Cell::text)
            .collect(Collectors.joining(" | "));
    if (sample.add(Texts.cut(row, SAMPLE_CHARACTERS)) && sample.size() > ResultDigest.SAMPLE_ROWS) {
      sample.removeLast();
    }
  }

  private ByteBuffer takeMessage() {
    ByteBuffer body = ByteBuffer.wrap(message.toByteArray());
    message.reset();
    return body;
  }

  /** Reads a string that ends with a zero byte. */
  private static String string(ByteBuffer body) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (byte next = body.get(); next != 0; next = body.get()) {
      text.write(next);
    }
    return text.toString(UTF_8);
  }
}
