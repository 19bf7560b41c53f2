/** Bearer tokens, and who may call which route. */
@NullMarked
package io.pgtrial.service.access;

import org.jspecify.annotations.NullMarked;
