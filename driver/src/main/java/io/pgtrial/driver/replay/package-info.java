/** Sends a trace's steps to servers, on connections that stand for the logged ones. */
@NullMarked
package io.pgtrial.driver.replay;

import org.jspecify.annotations.NullMarked;
