/** Connections to the server under test, below the JDBC layer that would rewrite their SQL. */
@NullMarked
package io.pgtrial.driver.jdbc;

import org.jspecify.annotations.NullMarked;
