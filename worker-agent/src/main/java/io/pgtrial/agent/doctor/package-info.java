/** Checks of a host, each with its remedy. */
@NullMarked
package io.pgtrial.agent.doctor;

import org.jspecify.annotations.NullMarked;
