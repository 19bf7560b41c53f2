package io.pgtrial.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL version plus settings.
 *
 * @param server a version, such as 18 or 17.10, or the name of an installation on the agent; or, if
 *     {@code isTarget}, of an existing server in the agent's config
 * @param settings the plan's, overridden by the variant's own; names are in lower case
 * @param match settings that are to have the values in effect on the baseline
 * @param workloads the ones that it takes part in
 * @param setup statements to run after a workload's own setup
 * @param setupOrigins the file and line of each of those statements
 * @param conf the lines of its {@code postgresql_conf}, which {@code settings} override
 * @param during what runs beside the load of each timed trial
 * @param machine its disk is absent if the workload is to choose; see {@link #in}
 */
public record Variant(
    String name,
    String server,
    boolean isTarget,
    Map<String, String> settings,
    Set<String> match,
    Set<String> workloads,
    List<String> setup,
    List<String> setupOrigins,
    Map<String, String> conf,
    @Nullable During during,
    Machine machine) {
  public static final String IO_METHOD = "io_method";

  /** Plans give this as a setting, on or off, although it is chosen when a cluster is created. */
  public static final String DATA_CHECKSUMS = "data_checksums";

  /** This variant with further settings. */
  public Variant with(Map<String, String> more) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.putAll(more);
    return new Variant(
        name, server, isTarget, all, match, workloads, setup, setupOrigins, conf, during, machine);
  }

  /** This variant on other hardware. */
  public Variant on(Machine other) {
    return new Variant(
        name,
        server,
        isTarget,
        settings,
        match,
        workloads,
        setup,
        setupOrigins,
        conf,
        during,
        other);
  }

  /**
   * Returns this variant with the disk that it has in a scenario. The disk is null for the host's
   * own.
   */
  public Variant in(Scenario scenario) {
    Disk disk = machine.disk() == null ? scenario.disk() : machine.disk();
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
}
