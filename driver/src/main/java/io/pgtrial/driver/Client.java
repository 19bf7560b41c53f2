package io.pgtrial.driver;

import io.pgtrial.driver.jdbc.Wire;

/** One connection, and the work that one thread does on it. */
sealed interface Client permits ScriptClient, QueryClient, TableLoader {
  Wire wire();

  /** Works until the phase is over. A fault ends it with a {@link LoadFailure}. */
  void run(Phase phase) throws InterruptedException;
}
