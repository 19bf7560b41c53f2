package io.pgtrial.plan;

import io.pgtrial.api.Words;

/** How the clients reach the server. */
public enum Transport {
  TCP,
  /** A Unix-domain socket, which pgbench uses by default. */
  UNIX;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
