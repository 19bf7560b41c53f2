/** Finds or installs PostgreSQL binaries, and creates, starts and stops clusters. */
@NullMarked
package io.pgtrial.postgres;

import org.jspecify.annotations.NullMarked;
