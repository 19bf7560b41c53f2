/** Defines where the REST API lives, and serves its specification. */
@NullMarked
package io.pgtrial.service.routing;

import org.jspecify.annotations.NullMarked;
