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
  static <T> Optional<List<Map<String, T>>> of(Map<String, List<T>> axes, int limit) {
    List<Map<String, T>> combinations = List.of(new LinkedHashMap<>());
    for (Map.Entry<String, List<T>> axis : axes.entrySet()) {
      if ((long) combinations.size() * axis.getValue().size() > limit) {
        return Optional.empty();
      }
      List<Map<String, T>> longer = new ArrayList<>();
      for (Map<String, T> start : combinations) {
        for (T value : axis.getValue()) {
          Map<String, T> combination = new LinkedHashMap<>(start);
          combination.put(axis.getKey(), value);
          longer.add(combination);
        }
      }
      combinations = longer.isEmpty() ? combinations : longer;
    }
    return Optional.of(combinations).filter(all -> all.size() <= limit);
  }
}
