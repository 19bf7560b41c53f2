/** How pgtrial's own reports read a run's records. It is no part of the public contract. */
@NullMarked
package io.pgtrial.api.internal.run;

import org.jspecify.annotations.NullMarked;
