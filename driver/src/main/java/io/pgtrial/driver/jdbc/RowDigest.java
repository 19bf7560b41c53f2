package io.pgtrial.driver.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.Digest;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/** Folds the rows of results into a {@link Digest} as they arrive, holding one row at a time. */
public final class RowDigest {
  private static final int FLOAT4 = 700;
  private static final int FLOAT8 = 701;

  /** The relative error that summing in another order may cause, for each floating-point type. */
  private static final Map<Integer, Double> TOLERANCES = Map.of(FLOAT4, 1e-3, FLOAT8, 1e-9);

  /**
   * A smaller number counts by its absolute change, since a sum that cancels out has no correct
   * digits.
   */
  private static final double SMALL = 1e-3;

  private static final int MAX_ROW_BYTES = 8 << 20;
  private static final int SAMPLE_CHARACTERS = 200;

  /**
   * A column's description has its table and its position before its type, and its size, modifier
   * and format after it.
   */
  private static final int BYTES_BEFORE_TYPE = 6;

  private static final int BYTES_AFTER_TYPE = 8;

  private final boolean keepsSample;
  private final MessageDigest hasher = sha256();
  private final ByteArrayOutputStream message = new ByteArrayOutputStream();
  private final NavigableSet<String> sample = new TreeSet<>();
  private int[] types = new int[0];
  private String label = "";
  private boolean overflowed;
  private long rows;
  private long hash;
  private double floats;
  private double squaredTolerance;

  public RowDigest(boolean keepsSample) {
    this.keepsSample = keepsSample;
  }

  /**
   * Mixes a label into the rows that follow, so that equal rows from different lists of values do
   * not count as the same.
   */
  public void label(String text) {
    label = text;
  }

  /** Counts the rows that a statement changed without returning any. */
  public void changed(long count) {
    rows += count;
    hasher.update((label + count).getBytes(UTF_8));
    hash += ByteBuffer.wrap(hasher.digest()).getLong();
  }

  public Digest result() {
    return new Digest(
        rows, Long.toHexString(hash), floats, Math.sqrt(squaredTolerance), List.copyOf(sample));
  }

  /**
   * Takes the next bytes of a message's body. A row past the limit is hashed as it comes,
   * floating-point numbers and all.
   */
  void append(byte[] bytes, int offset, int count) {
    if (message.size() + count > MAX_ROW_BYTES || overflowed) {
      overflowed = true;
      hasher.update(message.toByteArray());
      message.reset();
      hasher.update(bytes, offset, count);
    } else {
      message.write(bytes, offset, count);
    }
  }

  void endDescription() {
    ByteBuffer body = ByteBuffer.wrap(takeMessage());
    types = new int[body.getShort()];
    for (int column = 0; column < types.length; column++) {
      while (body.get() != 0) {
        // The column's name makes no difference to the answer.
      }
      types[column] = body.position(body.position() + BYTES_BEFORE_TYPE).getInt();
      body.position(body.position() + BYTES_AFTER_TYPE);
    }
  }

  void endRow() {
    byte[] bytes = takeMessage();
    ByteBuffer body = ByteBuffer.wrap(bytes);
    int columns = overflowed ? 0 : body.getShort();
    overflowed = false;
    Map<Integer, Double> numbers = new TreeMap<>();
    StringJoiner shown = new StringJoiner(" | ", label, "");
    for (int column = 0; column < columns; column++) {
      int start = body.position();
      int length = body.getInt();
      String text =
          length < 0
              ? "NULL"
              : new String(bytes, body.position(), Math.min(length, SAMPLE_CHARACTERS), UTF_8);
      body.position(body.position() + Math.max(0, length));
      if (length >= 0
          && TOLERANCES.containsKey(types[column])
          && Double.isFinite(Double.parseDouble(text))) {
        numbers.put(column, Double.parseDouble(text));
        hasher.update((byte) 'f');
      } else {
        hasher.update(bytes, start, body.position() - start);
      }
      shown.add(text);
    }
    long ofRow = ByteBuffer.wrap(hasher.digest(label.getBytes(UTF_8))).getLong();
    rows++;
    hash += ofRow;
    numbers.forEach(
        (column, number) ->
            addFloat(
                number,
                new SplittableRandom(ofRow + column).nextDouble(1, 2),
                TOLERANCES.getOrDefault(types[column], 0.0)));
    if (keepsSample
        && sample.add(Texts.cut(shown.toString(), SAMPLE_CHARACTERS))
        && sample.size() > Digest.SAMPLE_ROWS) {
      sample.removeLast();
    }
  }

  /**
   * Adds a number to the floating-point sum. The weight ties it to its row and column, and the sine
   * keeps 2 and 3 from adding up as 1 and 6 do.
   */
  private void addFloat(double number, double weight, double tolerance) {
    double logarithm = Math.signum(number) * (Math.log(Math.abs(number) + SMALL) - Math.log(SMALL));
    floats += weight * (logarithm + Math.sin(logarithm) / 2);
    squaredTolerance += 9 * tolerance * tolerance;
  }

  private byte[] takeMessage() {
    byte[] body = message.toByteArray();
    message.reset();
    return body;
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
