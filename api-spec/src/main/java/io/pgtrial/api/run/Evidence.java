package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What shows that a trial measured what it claims. A part is absent if the trial did not get to it.
 *
 * @param source where the binaries came from, or {@link #TARGET} and the name of an existing server
 * @param build the compiler, the options and whether there is a JIT
 * @param ioMethod as the server reported it; {@code sync} on versions without the setting
 * @param settings as the workload's role read them back: those that the plan or the agent set, and
 *     those that matter most to I/O
 * @param dataset the name and version of the dump or data directory that the data came from
 * @param residentFraction the share of the dataset's pages in the page cache as measuring began;
 *     absent for a dataset without any
 * @param rows what the last statement of a single query returned or changed
 * @param caps the settings that the server rounded, capped or ignored without a word
 * @param flags what makes a trial invalid, or a valid one harder to read; the constants of this
 *     class
 * @param settingSources for each setting that has neither its default nor the plan's value, who set
 *     it; absent from an agent of 0.1.0
 * @param slices how many turns the trial had: 1 for a whole one; absent from an agent of 0.1.0
 * @param slicing absent for a whole trial
 * @param whyWhole why {@code interleave: auto} ran the trial whole
 * @param database absent from an agent of 0.1.0
 * @param skippedSettings the reason for each line of {@code postgresql_conf} that was left out;
 *     absent from an agent of 0.1.0
 * @param blockedBy present if the SQL of {@code during} was seen to block a client
 * @param emulated names the disk and the limits, such as {@code gp3+2cpus}; absent for the host as
 *     it is
 * @param consistency for {@code order-entry}, whether each of TPC-C's consistency conditions held
 *     after the trial
 */
public record Evidence(
    @Nullable String serverVersion,
    @Nullable String source,
    Map<String, String> build,
    @Nullable String ioMethod,
    Map<String, String> settings,
    @Nullable String dataset,
    @Nullable Long datasetBytes,
    @Nullable Double residentFraction,
    @Nullable Long rows,
    @Nullable String queryPlan,
    List<String> caps,
    List<String> flags,
    @Nullable Map<String, String> settingSources,
    @Nullable Integer slices,
    @Nullable Slicing slicing,
    @Nullable String whyWhole,
    @Nullable TrialDatabase database,
    @Nullable Map<String, String> skippedSettings,
    @Nullable Blocking blockedBy,
    @Nullable String emulated,
    @Nullable TrialDisk disk,
    @Nullable TrialLimits limits,
    @Nullable Map<String, Boolean> consistency) {

  public static final String TARGET = "target ";

  public static final String TOO_MANY_FAILURES = "too_many_failures";
  public static final String FOCUSED = "focused";
  public static final String NOT_COLD = "not_cold";
  public static final String PAUSED = "paused";
  public static final String NOT_RESET = "not_reset";
  public static final String RATE_NOT_REACHED = "rate_not_reached";
  public static final String EXTRA_ROUND_TRIPS = "extra_round_trips";
  public static final String DRIVER_SATURATED = "driver_saturated";
  public static final String HOST_BUSY = "host_busy";
  public static final String CPU_THROTTLED = "cpu_throttled";
  public static final String COPY_ON_WRITE = "copy_on_write";
  public static final String SLICED_CHECKPOINT = "sliced_checkpoint";
  public static final String DEVICE_BYPASSED = "device_bypassed";
  public static final String DISK_LATE = "disk_late";
  public static final String WORKERS_NOT_LAUNCHED = "workers_not_launched";

  public static final Evidence NONE =
      new Evidence(
          null, null, Map.of(), null, Map.of(), null, null, null, null, null, List.of(), List.of(),
          null, null, null, null, null, null, null, null, null, null, null);

  /** Whether the trial ran on an existing server. */
  @JsonIgnore
  public boolean isOnTarget() {
    return target().isPresent();
  }

  /** Gives the name of the existing server, which the agent protocol carries in {@code source}. */
  public Optional<String> target() {
    return Optional.ofNullable(source)
        .filter(text -> text.startsWith(TARGET))
        .map(text -> text.substring(TARGET.length()));
  }
}
