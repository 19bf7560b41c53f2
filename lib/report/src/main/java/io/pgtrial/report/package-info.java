/**
 * Turns the JSON of a report into the sentences and tables that the terminal, Markdown, JUnit and
 * the pages all share. Those formats add only layout.
 */
@NullMarked
package io.pgtrial.report;

import org.jspecify.annotations.NullMarked;
