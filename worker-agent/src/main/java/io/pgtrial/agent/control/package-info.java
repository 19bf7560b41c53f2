/** The agent's side of the protocol: enrolment, leases and the spool. */
@NullMarked
package io.pgtrial.agent.control;

import org.jspecify.annotations.NullMarked;
