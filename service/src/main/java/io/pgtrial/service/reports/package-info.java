/** Assembles a run's report from the warehouse, and serves it in each format. */
@NullMarked
package io.pgtrial.service.reports;

import org.jspecify.annotations.NullMarked;
