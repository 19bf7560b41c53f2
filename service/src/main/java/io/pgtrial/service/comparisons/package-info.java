/**
 * Paired verdicts. The statistics are pure functions; only {@code Comparisons} touches the
 * warehouse.
 */
@NullMarked
package io.pgtrial.service.comparisons;

import org.jspecify.annotations.NullMarked;
