/**
 * What a chart shows, with positions as percentages, so that its SVG fits any width and its text
 * keeps its size.
 */
@NullMarked
package io.pgtrial.service.charts;

import org.jspecify.annotations.NullMarked;
