/** The {@code pgtrial} command: one class for each subcommand. */
@NullMarked
package io.pgtrial.cli;

import org.jspecify.annotations.NullMarked;
