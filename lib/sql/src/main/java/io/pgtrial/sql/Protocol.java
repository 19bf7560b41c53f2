package io.pgtrial.sql;

import io.pgtrial.api.Words;

/** How statements reach the server; the three modes of {@code pgbench --protocol}. */
public enum Protocol {
  SIMPLE,
  EXTENDED,
  PREPARED;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
