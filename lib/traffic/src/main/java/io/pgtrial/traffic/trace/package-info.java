/** A log's calls as transactions in the order of their commits, kept on disk for a replay. */
@NullMarked
package io.pgtrial.traffic.trace;

import org.jspecify.annotations.NullMarked;
