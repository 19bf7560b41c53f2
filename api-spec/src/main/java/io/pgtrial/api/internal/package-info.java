/** Helpers that pgtrial's own programs share. They are no part of the public contract. */
@NullMarked
package io.pgtrial.api.internal;

import org.jspecify.annotations.NullMarked;
