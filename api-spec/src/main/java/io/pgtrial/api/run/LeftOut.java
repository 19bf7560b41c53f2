package io.pgtrial.api.run;

/**
 * Calls of an application that were not compared, for one reason.
 *
 * @param calls in the unit of the queries' weights
 */
public record LeftOut(String reason, double calls) {}
