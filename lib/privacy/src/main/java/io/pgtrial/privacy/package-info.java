/** Puts placeholders in the place of the values in statements, query plans, errors and results. */
@NullMarked
package io.pgtrial.privacy;

import org.jspecify.annotations.NullMarked;
