/**
 * Measures pgtrial beside the tools that it replaces. Each figure is a ratio from adjacent pairs.
 */
@NullMarked
package io.pgtrial.benchmarks;

import org.jspecify.annotations.NullMarked;
