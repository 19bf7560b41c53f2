/** Gives a server other hardware than its host has: an emulated disk, fewer CPUs or less memory. */
@NullMarked
package io.pgtrial.agent.emulation;

import org.jspecify.annotations.NullMarked;
