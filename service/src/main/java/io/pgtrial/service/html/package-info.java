/** Renders the templates in src/main/jte, as pages or as files that stand alone. */
@NullMarked
package io.pgtrial.service.html;

import org.jspecify.annotations.NullMarked;
