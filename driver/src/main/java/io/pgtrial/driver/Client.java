package io.pgtrial.driver;

import io.pgtrial.driver.jdbc.Wire;

/**
 * One connection, and the work that one thread does on it.
 *
 * @param task works until the phase is over; a fault ends it with a {@link LoadFailure}
 */
record Client(Wire wire, Phase.Task task) {}
