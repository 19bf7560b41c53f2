package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/**
 * Everything known about a run.
 *
 * @param margin a difference shown to be smaller than this share is {@code equivalent}
 * @param recommendations one for each host, unless the run is an error, or a gate or a capacity is
 *     its answer
 * @param trials in the order run
 */
public record Report(
    @JsonUnwrapped Run run,
    double margin,
    @JsonUnwrapped Findings findings,
    List<String> notes,
    List<Recommendation> recommendations,
    List<Trial> trials) {}
