/** Schedules, and the channels that notifications go to. */
@NullMarked
package io.pgtrial.api.nightly;

import org.jspecify.annotations.NullMarked;
