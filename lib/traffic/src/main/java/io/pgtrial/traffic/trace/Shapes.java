package io.pgtrial.traffic.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.traffic.ShapeName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** Numbers a log's shapes. It keeps a hash and a name for each, since a shape can be very long. */
final class Shapes {
  /** All shapes that come after the limit have this number. */
  static final int OTHERS = 0;

  private static final int MAX_SHAPES = 100_000;

  private final Map<Long, Integer> numbers = new HashMap<>();
  private final List<String> names = new ArrayList<>(List.of("other-statements"));

  int numberOf(String shape) {
    CRC32C checksum = new CRC32C();
    checksum.update(shape.getBytes(UTF_8));
    long hash = checksum.getValue() | (long) shape.hashCode() << Integer.SIZE;
    if (names.size() < MAX_SHAPES && numbers.putIfAbsent(hash, names.size()) == null) {
      names.add(ShapeName.of(shape));
    }
    return numbers.getOrDefault(hash, OTHERS);
  }

  List<String> names() {
    return names;
  }
}
