package io.pgtrial.driver.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class RowFilterTest {
  @Test
  void dropsExactlyTheRowsHoweverTheStreamIsCut() throws IOException {
    RandomGenerator random = new SplittableRandom(1);
    for (int repeat = 0; repeat < 300; repeat++) {
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      ByteArrayOutputStream withoutRows = new ByteArrayOutputStream();
      int rows = 0;
      for (int count = random.nextInt(30); count > 0; count--) {
        byte type = (byte) "DDTCZ".charAt(random.nextInt(5));
        byte[] body =
            "D"
                .repeat(random.nextBoolean() ? random.nextInt(3) : random.nextInt(600))
                .getBytes(UTF_8);
        byte[] message =
            ByteBuffer.allocate(5 + body.length)
                .put(type)
                .putInt(4 + body.length)
                .put(body)
                .array();
        all.writeBytes(message);
        if (type == 'D') {
          rows++;
        } else {
          withoutRows.writeBytes(message);
        }
      }
      boolean keep = random.nextInt(4) == 0;
      RowFilter filter = new RowFilter(inPieces(all.toByteArray(), random));
      filter.keepRows(keep);

      assertThat(filter.readAllBytes()).isEqualTo((keep ? all : withoutRows).toByteArray());
      assertThat(filter.rows()).isEqualTo(rows);
    }
  }

  private static InputStream inPieces(byte[] bytes, RandomGenerator random) {
    int longest = 1 << random.nextInt(12);
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int length) {
        return super.read(buffer, offset, Math.min(length, 1 + random.nextInt(longest)));
      }
    };
  }
}
