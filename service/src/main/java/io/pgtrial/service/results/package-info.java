/** Trials and samples in the warehouse, and their totals for each variant. */
@NullMarked
package io.pgtrial.service.results;

import org.jspecify.annotations.NullMarked;
