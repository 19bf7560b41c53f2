/** The load engine, and the child JVM that keeps it apart from the agent's own work. */
@NullMarked
package io.pgtrial.agent.driver;

import org.jspecify.annotations.NullMarked;
