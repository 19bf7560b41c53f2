/** Agents, the queue of assignments, and the protocol between them. */
@NullMarked
package io.pgtrial.service.fleet;

import org.jspecify.annotations.NullMarked;
