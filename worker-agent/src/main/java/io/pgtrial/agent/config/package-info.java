/** What a host's owner tells its agent. */
@NullMarked
package io.pgtrial.agent.config;

import org.jspecify.annotations.NullMarked;
