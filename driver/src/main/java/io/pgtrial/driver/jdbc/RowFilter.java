package io.pgtrial.driver.jdbc;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts and drops the server's DataRow messages before pgjdbc sees them.
 *
 * <p>pgjdbc keeps a whole result in the heap, and each of its ways not to do so puts a row limit on
 * Execute, which turns parallel query off. With this filter every row still crosses the socket, and
 * a result of any size needs no memory.
 *
 * <p>It also hides changes of {@code DateStyle}, since pgjdbc closes a connection whose style is
 * not ISO, and notifications, which it would keep for ever. One thread uses a filter at a time.
 */
final class RowFilter extends InputStream {
  private static final byte DATA_ROW = 'D';
  private static final byte ROW_DESCRIPTION = 'T';
  private static final byte COMMAND_COMPLETE = 'C';
  private static final byte READY_FOR_QUERY = 'Z';
  private static final byte PARAMETER_STATUS = 'S';
  private static final byte NOTIFICATION = 'A';
  private static final int LENGTH_BYTES = 4;

  private final InputStream server;

  private boolean keepRows;
  private long rows;
  private long roundTrips;

  private @Nullable ResultSink digest;
  private byte messageType;
  private boolean dropping;
  private int lengthBytesLeft;
  private int length;
  private int bodyBytesLeft;

  RowFilter(InputStream server) {
    this.server = server;
  }

  void keepRows(boolean keep) {
    keepRows = keep;
  }

  /** Passes each row to the digest from now on, or stops doing so if it is null. */
  void digestInto(@Nullable ResultSink into) {
    digest = into;
  }

  /** Counts the rows that have arrived, whether they were kept or dropped. */
  long rows() {
    return rows;
  }

  long roundTrips() {
    return roundTrips;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int wanted) throws IOException {
    int kept = 0;
    while (kept == 0 && wanted > 0) {
      int received = server.read(buffer, offset, wanted);
      if (received < 0) {
        return -1;
      }
      kept = compact(buffer, offset, offset + received) - offset;
    }
    return kept;
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  /** Moves the bytes to keep to the front of the range, and returns where they end. */
  private int compact(byte[] buffer, int start, int end) {
    int to = start;
    for (int from = start; from < end; ) {
      int count = 1;
      if (lengthBytesLeft > 0) {
        length = length << Byte.SIZE | Byte.toUnsignedInt(buffer[from]);
        if (--lengthBytesLeft == 0) {
          bodyBytesLeft = length - LENGTH_BYTES;
        }
      } else if (bodyBytesLeft > 0) {
        count = Math.min(bodyBytesLeft, end - from);
        // DateStyle is the only setting that the server reports with a name that begins with D.
        if (messageType == PARAMETER_STATUS
            && bodyBytesLeft == length - LENGTH_BYTES
            && buffer[from] == 'D') {
          buffer[from] = '_';
        }
        bodyBytesLeft -= count;
        if (digest != null) {
          show(digest, buffer, from, count);
        }
      } else {
        startMessage(buffer[from]);
      }
      if (!dropping) {
        if (to != from) {
          System.arraycopy(buffer, from, buffer, to, count);
        }
        to += count;
      }
      from += count;
    }
    return to;
  }

  private void show(ResultSink to, byte[] buffer, int from, int count) {
    if (messageType == DATA_ROW) {
      to.appendRow(buffer, from, count);
    } else if (messageType == ROW_DESCRIPTION || messageType == COMMAND_COMPLETE) {
      to.append(buffer, from, count);
      if (bodyBytesLeft == 0 && messageType == ROW_DESCRIPTION) {
        to.endDescription();
      } else if (bodyBytesLeft == 0) {
        to.endCommand();
      }
    }
  }

  private void startMessage(byte type) {
    messageType = type;
    lengthBytesLeft = LENGTH_BYTES;
    dropping = (type == DATA_ROW && !keepRows) || type == NOTIFICATION;
    if (type == DATA_ROW) {
      rows++;
    } else if (type == READY_FOR_QUERY) {
      roundTrips++;
    }
  }
}
