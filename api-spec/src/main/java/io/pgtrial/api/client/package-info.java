/** A client of the REST API, on the JDK's HTTP client. */
@NullMarked
package io.pgtrial.api.client;

import org.jspecify.annotations.NullMarked;
