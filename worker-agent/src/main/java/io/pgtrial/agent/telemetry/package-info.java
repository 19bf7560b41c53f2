/** What the server and the host did during a trial, as opposed to what the clients saw. */
@NullMarked
package io.pgtrial.agent.telemetry;

import org.jspecify.annotations.NullMarked;
