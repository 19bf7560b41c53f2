package io.pgtrial.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The cross product behind matrices and swept keys. */
final class Combinations {
  private Combinations() {}

  /**
   * Returns every choice of one value for each key, the last key changing fastest. The result is
   * empty if there would be more than {@code limit}. A key without values is left out.
   */
  static <K, T> Optional<List<Map<K, T>>> of(Map<K, List<T>> axes, int limit) {
    List<Map<K, T>> combinations = List.of(new LinkedHashMap<>());
    for (Map.Entry<K, List<T>> axis : axes.entrySet()) {
      if ((long) combinations.size() * axis.getValue().size() > limit) {
        return Optional.empty();
      }
      List<Map<K, T>> longer = new ArrayList<>();
      for (Map<K, T> start : combinations) {
        for (T value : axis.getValue()) {
          Map<K, T> combination = new LinkedHashMap<>(start);
          combination.put(axis.getKey(), value);
          longer.add(combination);
        }
      }
      combinations = longer.isEmpty() ? combinations : longer;
    }
    return Optional.of(combinations).filter(all -> all.size() <= limit);
  }
}
