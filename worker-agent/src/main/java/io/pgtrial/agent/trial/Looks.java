package io.pgtrial.agent.trial;

import java.io.IOException;

/** Asks the service, which has the statistics, whether a run may stop early. */
public interface Looks {
  /** Blocks until the service has the round's trials, and has answered. */
  boolean settledAfter(int round) throws IOException, InterruptedException;
}
