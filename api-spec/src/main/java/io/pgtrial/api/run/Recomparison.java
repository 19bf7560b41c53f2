package io.pgtrial.api.run;

import java.util.List;
import java.util.UUID;

/**
 * A run's trials compared afresh, with another baseline or with another run.
 *
 * @param baselineRun the same as {@code run} for another baseline within it
 * @param paired false between two runs, where whatever changed on the host counts as a difference
 */
public record Recomparison(
    UUID run,
    UUID baselineRun,
    boolean paired,
    double margin,
    List<Comparison> comparisons,
    List<String> notes) {}
