/** Keeps concurrent requests within the service's heap. */
@NullMarked
package io.pgtrial.service.overload;

import org.jspecify.annotations.NullMarked;
