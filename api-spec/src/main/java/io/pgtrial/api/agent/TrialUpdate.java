package io.pgtrial.api.agent;

import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Schedule;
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

  public static TrialUpdate started(int number, Schedule.Entry entry, Instant now) {
    Scenario scenario = entry.scenario();
    return new TrialUpdate(
        number,
        scenario.workload(),
        scenario.name(),
        entry.variant().name(),
        entry.round(),
        scenario.job().clients(),
        scenario.job().rate(),
        scenario.searchesRate() && scenario.job().rate() != null,
        scenario.cache(),
        now,
        null,
        null);
  }

  public TrialUpdate ended(TrialEnd end, Instant now) {
    return new TrialUpdate(
        number, workload, scenario, variant, round, clients, rate, searched, cache, startedAt, now,
        end);
  }
}
