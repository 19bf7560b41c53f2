package io.pgtrial.agent.generated;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/**
 * Sends rows to one table by COPY, a field at a time. Texts must hold no tab, line break or
 * backslash.
 */
final class CopyRows implements AutoCloseable {
  private static final int BATCH_CHARACTERS = 64 << 10;

  private final CopyIn copy;
  private final StringBuilder batch = new StringBuilder();

  CopyRows(Wire wire, String table) throws SQLException {
    this.copy = wire.copy().copyIn("COPY " + table + " FROM STDIN");
  }

  CopyRows numbers(long... numbers) {
    for (long number : numbers) {
      batch.append(number).append('\t');
    }
    return this;
  }

  /** Writes a decimal that is given in units of its last digit, so 150 with 2 digits is 1.50. */
  CopyRows decimal(long unscaled, int digits) {
    batch.append(unscaled).append("e-").append(digits).append('\t');
    return this;
  }

  CopyRows text(@Nullable CharSequence text) {
    batch.append(text == null ? "\\N" : text).append('\t');
    return this;
  }

  void endRow() throws SQLException {
    batch.setCharAt(batch.length() - 1, '\n');
    if (batch.length() >= BATCH_CHARACTERS) {
      send();
    }
  }

  @Override
  public void close() throws SQLException {
    send();
    copy.endCopy();
  }

  private void send() throws SQLException {
    byte[] bytes = batch.toString().getBytes(UTF_8);
    batch.setLength(0);
    copy.writeToCopy(bytes, 0, bytes.length);
  }
}
