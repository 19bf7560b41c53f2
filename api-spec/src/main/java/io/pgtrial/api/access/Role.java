package io.pgtrial.api.access;

import io.pgtrial.api.Words;

/** What a token may do. */
public enum Role {
  /** A viewer may read everything except tokens and channels. */
  VIEWER,
  /** A submitter may also submit runs, and cancel its own. */
  SUBMITTER,
  /**
   * An agent token enrols agents. Each agent then gets a token that can only take and report its
   * own work.
   */
  AGENT,
  /** An admin may do everything except take and report an agent's work. */
  ADMIN;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
