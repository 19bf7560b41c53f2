/** Fills a database from a dump and a setup, as near to its source as is safe for the host. */
@NullMarked
package io.pgtrial.agent.database;

import org.jspecify.annotations.NullMarked;
