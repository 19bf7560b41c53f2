/**
 * The tables of the standard workloads, which are generated from a fixed seed and loaded by COPY.
 */
@NullMarked
package io.pgtrial.agent.generated;

import org.jspecify.annotations.NullMarked;
