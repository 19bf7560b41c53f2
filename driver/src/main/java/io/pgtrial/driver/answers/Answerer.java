package io.pgtrial.driver.answers;

import java.sql.SQLException;
import java.time.Duration;

/** Takes a side's answer to an execution, and leaves its data as they were. */
interface Answerer {
  Answer take(Execution execution, Prober.Selection selection) throws SQLException;

  /** Takes an answer under further settings, and gives up on it after at most the limit. */
  Answer take(Execution execution, Prober.Selection selection, String settings, Duration limit)
      throws SQLException;
}
