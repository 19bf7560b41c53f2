/** What the CLI prints for people. */
@NullMarked
package io.pgtrial.cli.text;

import org.jspecify.annotations.NullMarked;
