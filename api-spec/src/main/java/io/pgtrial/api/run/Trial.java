package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.pgtrial.api.Metrics;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One scenario measured once on one variant.
 *
 * @param searched it is a step of a search for a rate
 * @param reason why it is not valid
 */
public record Trial(
    long id,
    @JsonUnwrapped VariantKey variantKey,
    int round,
    int attempt,
    int clients,
    @Nullable Double rate,
    boolean searched,
    TrialStatus status,
    @Nullable String reason,
    Metrics metrics,
    Evidence evidence,
    List<ScriptFigures> scripts,
    List<IoCount> io,
    List<Wait> waits,
    Instant startedAt,
    @Nullable Instant endedAt)
    implements OfVariant {

  /** Whether the trial ran only the queries that were still in doubt, and so has no total. */
  @JsonIgnore
  public boolean isFocused() {
    return evidence.flags().contains(Evidence.FOCUSED);
  }

  public Trial withMetrics(Metrics others) {
    return new Trial(
        id,
        variantKey,
        round,
        attempt,
        clients,
        rate,
        searched,
        status,
        reason,
        others,
        evidence,
        scripts,
        io,
        waits,
        startedAt,
        endedAt);
  }
}
