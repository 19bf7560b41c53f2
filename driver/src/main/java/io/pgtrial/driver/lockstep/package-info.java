/**
 * Replays a trace on all variants together, one step at a time: once to compare the answers, and
 * then in each round to time them.
 */
@NullMarked
package io.pgtrial.driver.lockstep;

import org.jspecify.annotations.NullMarked;
