package io.pgtrial.api.agent;

import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.IoCount;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Wait;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The status, measurements and evidence of a trial that has ended.
 *
 * @param reason why it is not valid, which is cut to 4,000 characters
 * @param settings all that the workload's role can read, less those that only identify the server
 * @param histogram the latencies in nanoseconds, as a compressed HdrHistogram in base64
 */
public record TrialEnd(
    TrialStatus status,
    @Nullable String reason,
    Metrics metrics,
    Evidence evidence,
    List<ScriptFigures> scripts,
    List<IoCount> io,
    List<Wait> waits,
    Map<String, String> settings,
    @Nullable String histogram) {

  public TrialEnd {
    reason = reason == null ? null : Texts.reason(reason);
  }

  public TrialEnd with(List<ScriptFigures> others, Evidence otherEvidence) {
    return new TrialEnd(
        status, reason, metrics, otherEvidence, others, io, waits, settings, histogram);
  }

  public static TrialEnd unmeasured(TrialStatus status, String reason) {
    return new TrialEnd(
        status,
        reason,
        Metrics.NONE,
        Evidence.NONE,
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        null);
  }
}
