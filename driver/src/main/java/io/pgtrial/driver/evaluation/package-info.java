/** Evaluates script expressions with pgbench's exact arithmetic, and without allocating. */
@NullMarked
package io.pgtrial.driver.evaluation;

import org.jspecify.annotations.NullMarked;
