package io.pgtrial.service.results;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/**
 * A list whose items are fetched from their keys a chunk at a time, and of which one chunk is held.
 */
final class ChunkedList<K, T> extends AbstractList<T> {
  private final List<K> keys;
  private final int chunkSize;
  private final Function<List<K>, List<T>> fetch;
  private int start;
  private List<T> chunk = List.of();

  ChunkedList(List<K> keys, int chunkSize, Function<List<K>, List<T>> fetch) {
    this.keys = keys;
    this.chunkSize = chunkSize;
    this.fetch = fetch;
  }

  @Override
  public T get(int index) {
    if (index < start || index >= start + chunk.size()) {
      chunk = fetch.apply(keys.subList(index, Math.min(keys.size(), index + chunkSize)));
      start = index;
    }
    return chunk.get(index - start);
  }

  @Override
  public int size() {
    return keys.size();
  }
}
