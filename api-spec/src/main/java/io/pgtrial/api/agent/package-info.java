/** The messages between an agent and the service. */
@NullMarked
package io.pgtrial.api.agent;

import org.jspecify.annotations.NullMarked;
