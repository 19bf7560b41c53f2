/** What the agent asks of the kernel, through libc, /proc and /sys. */
@NullMarked
package io.pgtrial.agent.linux;

import org.jspecify.annotations.NullMarked;
