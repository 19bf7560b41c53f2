/** Trials on servers that belong to someone else, and putting those servers back as they were. */
@NullMarked
package io.pgtrial.agent.existing;

import org.jspecify.annotations.NullMarked;
