/** What the CLI and the programs that it starts agree on. Not a public contract. */
@NullMarked
package io.pgtrial.launch;

import org.jspecify.annotations.NullMarked;
