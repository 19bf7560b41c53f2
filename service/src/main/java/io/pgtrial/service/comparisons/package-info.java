/**
 * Paired verdicts. The statistics are pure functions; only {@code Verdicts} and the page touch the
 * warehouse.
 */
@NullMarked
package io.pgtrial.service.comparisons;

import org.jspecify.annotations.NullMarked;
