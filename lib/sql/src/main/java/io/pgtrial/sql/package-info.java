/** The script language of pgbench, as a syntax tree, and the splitting of SQL into statements. */
@NullMarked
package io.pgtrial.sql;

import org.jspecify.annotations.NullMarked;
