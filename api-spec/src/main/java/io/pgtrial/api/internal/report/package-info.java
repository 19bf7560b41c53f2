/** Wording that pgtrial's own reports share. It is no part of the public contract. */
@NullMarked
package io.pgtrial.api.internal.report;

import org.jspecify.annotations.NullMarked;
