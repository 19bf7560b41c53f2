/**
 * Takes statements' answers on the baseline and on each variant, and decides by control experiments
 * whether they differ. No row and no hash of one leaves this package unless rows were asked for.
 */
@NullMarked
package io.pgtrial.driver.answers;

import org.jspecify.annotations.NullMarked;
