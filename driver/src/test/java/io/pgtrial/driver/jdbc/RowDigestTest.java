package io.pgtrial.driver.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowDigestTest {
  private static final int TEXT = 25;
  private static final int FLOAT8 = 701;

  @Test
  void digestIsTheSameHoweverTheBytesArrive() {
    String[][] rows = {{"a", null}, {"", "x".repeat(1000)}, {"é", "b"}};

    IntStream.of(1, 2, 3, 7)
        .forEach(
            piece ->
                assertThat(digest(TEXT, Set.of(0, 1), piece, rows))
                    .isEqualTo(digest(TEXT, Set.of(0, 1), 9999, rows)));
  }

  @Test
  void orderOfRowsShowsOnlyInTheOrder() {
    ResultDigest one = digest(TEXT, new String[][] {{"a", "1"}, {"b", "2"}});
    ResultDigest other = digest(TEXT, new String[][] {{"b", "2"}, {"a", "1"}});

    assertThat(one.rows().matches(other.rows())).isTrue();
    assertThat(one.order().matches(other.order())).isFalse();
  }

  @Test
  void rowsDifferByNullsPairingsRepeatsAndTheEndsOfLongValues() {
    String start = "x".repeat(5000);

    assertThat(same(TEXT, new String[][] {{"a", null}}, new String[][] {{"a", ""}})).isFalse();
    assertThat(
            same(
                TEXT,
                new String[][] {{"a", "1"}, {"b", "2"}},
                new String[][] {{"a", "2"}, {"b", "1"}}))
        .isFalse();
    assertThat(
            same(
                TEXT,
                new String[][] {{"a", "1"}, {"a", "1"}},
                new String[][] {{"b", "1"}, {"b", "1"}}))
        .isFalse();
    assertThat(same(TEXT, new String[][] {{"a", start + "1"}}, new String[][] {{"a", start + "2"}}))
        .isFalse();
  }

  @Test
  void floatsMayDifferOnlyInTheirLastDigits() {
    assertThat(
            same(
                FLOAT8,
                new String[][] {{"a", "0.3"}},
                new String[][] {{"a", "0.30000000000000004"}}))
        .isTrue();
    assertThat(same(FLOAT8, new String[][] {{"a", "0.3"}}, new String[][] {{"a", "0.3001"}}))
        .isFalse();
  }

  @Test
  void columnThatIsNotSelectedShowsOnlyInItsOwnFingerprint() {
    ResultDigest one = digest(TEXT, Set.of(0), 99, new String[][] {{"a", "1"}});
    ResultDigest other = digest(TEXT, Set.of(0), 99, new String[][] {{"a", "2"}});

    assertThat(one.rows().matches(other.rows())).isTrue();
    assertThat(one.columns().getLast().values().matches(other.columns().getLast().values()))
        .isFalse();
  }

  private static boolean same(int type, String[][] one, String[][] other) {
    return digest(type, one).rows().matches(digest(type, other).rows());
  }

  private static ResultDigest digest(int type, String[][] rows) {
    return digest(type, Set.of(0, 1), 9999, rows);
  }

  /**
   * Sends a column of text and one of this type as the server would, in pieces of that many bytes.
   */
  private static ResultDigest digest(int type, Set<Integer> selected, int piece, String[][] rows) {
    RowDigest digest = new RowDigest(_ -> selected, Set.of(), true);
    ByteBuffer description = ByteBuffer.allocate(100).putShort((short) 2);
    IntStream.of(TEXT, type)
        .forEach(
            oid ->
                description
                    .put("c\0".getBytes(UTF_8))
                    .put(new byte[6])
                    .putInt(oid)
                    .put(new byte[8]));
    digest.append(description.array(), 0, description.position());
    digest.endDescription();
    for (String[] row : rows) {
      ByteBuffer body = ByteBuffer.allocate(9999).putShort((short) 2);
      for (String value : row) {
        byte[] bytes = requireNonNullElse(value, "").getBytes(UTF_8);
        body.putInt(value == null ? -1 : bytes.length).put(bytes);
      }
      for (int from = 0; from < body.position(); from += piece) {
        digest.appendRow(body.array(), from, Math.min(piece, body.position() - from));
      }
    }
    return digest.result();
  }
}
