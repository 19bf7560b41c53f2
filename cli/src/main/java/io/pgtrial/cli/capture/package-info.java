/** Reads a server's logs, and turns the statements in them into a plan. */
@NullMarked
package io.pgtrial.cli.capture;

import org.jspecify.annotations.NullMarked;
