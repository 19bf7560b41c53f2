/** Reads a server's logs, and turns the statements in them into a plan. */
@NullMarked
package io.pgtrial.traffic;

import org.jspecify.annotations.NullMarked;
