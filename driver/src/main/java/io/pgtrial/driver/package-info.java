/** The load engine. It runs in a JVM of its own, and knows nothing of clusters or telemetry. */
@NullMarked
package io.pgtrial.driver;

import org.jspecify.annotations.NullMarked;
