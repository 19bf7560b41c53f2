/** Schedules that start runs, and notifications of how runs ended. */
@NullMarked
package io.pgtrial.service.nightly;

import org.jspecify.annotations.NullMarked;
