/** Writes a report's notes, which tell a reader what to know before trusting its verdicts. */
@NullMarked
package io.pgtrial.service.notes;

import org.jspecify.annotations.NullMarked;
