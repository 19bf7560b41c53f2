/** Results over time, and results that were measured without pgtrial. */
@NullMarked
package io.pgtrial.api.history;

import org.jspecify.annotations.NullMarked;
