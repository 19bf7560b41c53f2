package io.pgtrial.agent.trial;

import io.pgtrial.api.agent.Look;
import java.io.IOException;

/** Asks the service for an interim analysis, which says which scenarios may stop early. */
public interface InterimAnalyses {
  /** Blocks until the service has the round's trials, and has answered. */
  Look after(int round) throws IOException, InterruptedException;
}
