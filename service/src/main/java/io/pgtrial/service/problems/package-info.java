/** Turns failures into RFC 9457 problem documents, or into pages for a browser. */
@NullMarked
package io.pgtrial.service.problems;

import org.jspecify.annotations.NullMarked;
