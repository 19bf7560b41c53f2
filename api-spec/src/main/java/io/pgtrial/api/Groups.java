package io.pgtrial.api;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collector;

/** Collectors that group items and keep the order in which they came. */
public final class Groups {
  private Groups() {}

  public static <T, K> Collector<T, ?, Map<K, List<T>>> by(Function<? super T, ? extends K> key) {
    return groupingBy(key, LinkedHashMap::new, toList());
  }
}
