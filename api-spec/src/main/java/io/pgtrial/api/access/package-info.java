/** Tokens, and the roles that they give. */
@NullMarked
package io.pgtrial.api.access;

import org.jspecify.annotations.NullMarked;
