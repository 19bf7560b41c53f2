/** A run's report in each of its forms, and comparisons other than the report's own. */
@NullMarked
package io.pgtrial.service.reports;

import org.jspecify.annotations.NullMarked;
