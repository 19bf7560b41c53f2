/** The words and figures that every form of a report shares. */
@NullMarked
package io.pgtrial.api.report;

import org.jspecify.annotations.NullMarked;
