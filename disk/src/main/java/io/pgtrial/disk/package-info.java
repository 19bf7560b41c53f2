/** Emulates a block device with a stated latency and limits, and measures any device. */
@NullMarked
package io.pgtrial.disk;

import org.jspecify.annotations.NullMarked;
