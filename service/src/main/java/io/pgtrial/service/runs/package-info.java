/** A run from its submission to its report. */
@NullMarked
package io.pgtrial.service.runs;

import org.jspecify.annotations.NullMarked;
