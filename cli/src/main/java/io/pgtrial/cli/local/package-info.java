/** Starts the service and the agent as processes, or joins those that are running. */
@NullMarked
package io.pgtrial.cli.local;

import org.jspecify.annotations.NullMarked;
