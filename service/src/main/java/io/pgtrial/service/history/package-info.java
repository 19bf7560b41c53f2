/** Each result as a point in a series, and the steps in those series. */
@NullMarked
package io.pgtrial.service.history;

import org.jspecify.annotations.NullMarked;
