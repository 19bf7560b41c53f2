/** Builds and caches datasets, and makes the working copies that trials run on. */
@NullMarked
package io.pgtrial.agent.dataset;

import org.jspecify.annotations.NullMarked;
