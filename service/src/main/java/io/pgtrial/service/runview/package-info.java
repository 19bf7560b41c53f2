/** Prepares the charts and tables of a run's page, which is also its HTML report. */
@NullMarked
package io.pgtrial.service.runview;

import org.jspecify.annotations.NullMarked;
