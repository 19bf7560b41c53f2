package io.pgtrial.api.run;

import java.util.List;

/**
 * The rows that a query returned, as the trials of 0.2.0 stored them. Nothing makes one now, since
 * the agent compares answers itself.
 *
 * @param sample some of the rows, which may be private
 */
public record Digest(
    long rows, String hash, double floats, double tolerance, List<String> sample) {}
