package io.pgtrial.driver.jdbc;

import io.pgtrial.benchmarks.MicroBenchmark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.NullMarked;
import org.openjdk.jmh.annotations.Benchmark;

/** Filtering the server's reply to one select-only transaction. */
@NullMarked
public class RowFilterBenchmark extends MicroBenchmark {
  private final byte[] reply = reply();
  private final byte[] buffer = new byte[8192];
  private final RowFilter filter =
      new RowFilter(
          new InputStream() {
            @Override
            public int read() {
              throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] into, int offset, int length) {
              System.arraycopy(reply, 0, into, offset, reply.length);
              return reply.length;
            }
          });

  @Benchmark
  public int filtering() throws IOException {
    return filter.read(buffer, 0, buffer.length);
  }

  /**
   * BindComplete, RowDescription, DataRow, CommandComplete and ReadyForQuery, at their real sizes.
   */
  private static byte[] reply() {
    String types = "2TDCZ";
    int[] bodyBytes = {0, 29, 7, 9, 1};
    ByteBuffer reply = ByteBuffer.allocate(5 * types.length() + IntStream.of(bodyBytes).sum());
    for (int index = 0; index < types.length(); index++) {
      reply
          .put((byte) types.charAt(index))
          .putInt(4 + bodyBytes[index])
          .put(new byte[bodyBytes[index]]);
    }
    return reply.array();
  }
}
