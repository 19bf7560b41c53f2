package io.pgtrial.plan;

import io.pgtrial.api.Words;

/** How a cold trial empties the page cache: of the cluster's files, or of everything. */
public enum Eviction {
  FILES,
  SYSTEM;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
