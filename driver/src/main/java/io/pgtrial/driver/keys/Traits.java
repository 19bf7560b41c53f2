package io.pgtrial.driver.keys;

import java.util.Arrays;

/** Hashes of the values in a row or a statement, by which the one is recognised in the other. */
final class Traits {
  private static final int MOST = 24;

  /** A shorter value is too common to mean anything apart from its column. */
  private static final int DISTINCTIVE_LENGTH = 4;

  private int[] hashes = {};

  void add(String column, String value) {
    if (!column.isEmpty()) {
      add(31 * column.hashCode() + value.hashCode());
    }
    if (value.length() >= DISTINCTIVE_LENGTH) {
      add(value.hashCode());
    }
  }

  int sharedWith(Traits other) {
    int shared = 0;
    for (int hash : hashes) {
      shared += other.has(hash) ? 1 : 0;
    }
    return shared;
  }

  private void add(int hash) {
    if (hashes.length < MOST && !has(hash)) {
      hashes = Arrays.copyOf(hashes, hashes.length + 1);
      hashes[hashes.length - 1] = hash;
    }
  }

  private boolean has(int wanted) {
    for (int hash : hashes) {
      if (hash == wanted) {
        return true;
      }
    }
    return false;
  }
}
