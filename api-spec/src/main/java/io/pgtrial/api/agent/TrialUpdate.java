package io.pgtrial.api.agent;

import io.pgtrial.api.run.Cache;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A trial that has started or, with an {@code end}, ended.
 *
 * @param number counted from 1 within the attempt
 * @param searched it is a step of a search for a rate, and so not one of the planned trials
 */
public record TrialUpdate(
    int number,
    String workload,
    String scenario,
    String variant,
    int round,
    int clients,
    @Nullable Double rate,
    boolean searched,
    Cache cache,
    Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable TrialEnd end) {

  public TrialUpdate ended(TrialEnd end, Instant now) {
    return new TrialUpdate(
        number, workload, scenario, variant, round, clients, rate, searched, cache, startedAt, now,
        end);
  }
}
