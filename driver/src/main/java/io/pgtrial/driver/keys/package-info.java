/**
 * Gives generated keys the values that they had in production. A log has no results, so a {@link
 * io.pgtrial.driver.keys.Rehearsal} shows which steps draw keys, and the statements that use a key
 * show which value it had.
 */
@NullMarked
package io.pgtrial.driver.keys;

import org.jspecify.annotations.NullMarked;
