/** The agent's handle on the driver's JVM. */
@NullMarked
package io.pgtrial.agent.driver;

import org.jspecify.annotations.NullMarked;
