/** Runs, their trials and their reports, as the REST API gives them. */
@NullMarked
package io.pgtrial.api.run;

import org.jspecify.annotations.NullMarked;
