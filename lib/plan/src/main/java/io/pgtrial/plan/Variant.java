package io.pgtrial.plan;

import io.pgtrial.api.run.PlanSummary;
import io.pgtrial.document.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL version plus settings.
 *
 * @param server a version, such as 18 or 17.10, or the name of an installation on the agent; or, if
 *     {@link #isTarget}, of an existing server in the agent's config
 * @param settings the plan's, overridden by the variant's own; names are in lower case
 * @param workloads the ones that it takes part in
 * @param machine its disk is absent if the workload is to choose; see {@link #in}
 * @param values those of {@link VariantKeys}
 */
public record Variant(
    String name,
    String server,
    Map<String, String> settings,
    Set<String> workloads,
    Machine machine,
    Values values) {
  public static final String IO_METHOD = "io_method";

  /** Plans give this as a setting, on or off, although it is chosen when a cluster is created. */
  public static final String DATA_CHECKSUMS = "data_checksums";

  public boolean isTarget() {
    return values.find(VariantKeys.TARGET).isPresent();
  }

  /** Returns the settings that are to have the values in effect on the baseline. */
  public List<String> match() {
    return values.get(VariantKeys.MATCH);
  }

  /** Returns what runs after a workload's own setup. */
  public Setup setup() {
    return values.find(VariantKeys.SETUP).orElse(Setup.NONE);
  }

  /** Returns the lines of its {@code postgresql_conf}, which {@code settings} override. */
  public Map<String, String> conf() {
    return values.find(VariantKeys.CONF).orElse(Map.of());
  }

  public @Nullable During during() {
    return values.find(VariantKeys.DURING).orElse(null);
  }

  /** This variant with further settings. */
  public Variant with(Map<String, String> more) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.putAll(more);
    return new Variant(name, server, all, workloads, machine, values);
  }

  /** This variant on other hardware. */
  public Variant on(Machine other) {
    return new Variant(name, server, settings, workloads, other, values);
  }

  /**
   * Returns this variant with the disk that it has in a scenario. The disk is null for the host's
   * own.
   */
  public Variant in(Scenario scenario) {
    Disk disk =
        machine.disk() == null
            ? scenario.values().find(WorkloadKeys.DISK).orElse(null)
            : machine.disk();
    return on(machine.withDisk(Disk.HOST.equals(disk) ? null : disk));
  }

  public boolean runs(String workload) {
    return workloads.contains(workload);
  }

  /**
   * Checksums are on unless the plan says otherwise, so that versions with different defaults are
   * alike.
   */
  public boolean dataChecksums() {
    return !"off".equals(settings.get(DATA_CHECKSUMS));
  }

  PlanSummary.VariantSummary summary() {
    return new PlanSummary.VariantSummary(
        name, isTarget() ? null : server, isTarget() ? server : null, settings);
  }
}
