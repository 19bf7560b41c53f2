/** Reads a PostgreSQL server's log, in any of its forms, as the calls that clients made. */
@NullMarked
package io.pgtrial.traffic.log;

import org.jspecify.annotations.NullMarked;
