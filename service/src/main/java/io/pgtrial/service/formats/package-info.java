/** Lays a run's report out as Markdown, JUnit XML or CSV. */
@NullMarked
package io.pgtrial.service.formats;

import org.jspecify.annotations.NullMarked;
