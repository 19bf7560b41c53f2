package io.pgtrial.api.access;

import io.pgtrial.api.Words;

/** What a token may do. */
public enum Role {
  /** Reads everything but tokens. */
  VIEWER,
  /** Also submits runs, and cancels its own. */
  SUBMITTER,
  /** Enrols agents. The token that an agent then gets takes and reports that agent's work only. */
  AGENT,
  /** Everything but an agent's work. */
  ADMIN;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
