/** A server's settings: which a plan may give, and which are in effect. */
@NullMarked
package io.pgtrial.agent.settings;

import org.jspecify.annotations.NullMarked;
