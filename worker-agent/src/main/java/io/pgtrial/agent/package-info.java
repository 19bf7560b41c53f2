/** The agent's entry point. */
@NullMarked
package io.pgtrial.agent;

import org.jspecify.annotations.NullMarked;
