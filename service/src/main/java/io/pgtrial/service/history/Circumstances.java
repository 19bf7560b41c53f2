package io.pgtrial.service.history;

import static java.util.Comparator.comparingInt;

import io.pgtrial.api.agent.Host;
import io.pgtrial.api.history.History;
import io.pgtrial.api.history.History.Cause;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.report.Figures;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hardware, software, plan and data behind a point of history. A part is null where it is
 * unknown, as for imported results.
 *
 * @param plan the {@link PlanFingerprint}
 * @param dataset the name and version of the dump or data directory
 */
public record Circumstances(
    @Nullable String hardware,
    @Nullable String kernel,
    @Nullable String postgres,
    @Nullable String plan,
    @Nullable String dataset) {
  /** A change point may be detected this many points away from its true place. */
  private static final int REACH = 2;

  static Circumstances of(@Nullable Host host, Evidence evidence, @Nullable String plan) {
    Host.Hardware machine = host == null ? null : host.hardware();
    return new Circumstances(
        machine == null ? null : describe(machine),
        machine == null ? null : machine.kernel(),
        evidence.server().serverVersion(),
        plan,
        evidence.data().dataset());
  }

  /**
   * Names everything that changed around a change point. The first of those is given as its cause.
   */
  static History.Change explain(ChangePoints.Step step, List<Circumstances> points) {
    Map<Cause, String> changes = new EnumMap<>(Cause.class);
    IntStream.rangeClosed(
            Math.max(1, step.index() - REACH), Math.min(points.size() - 1, step.index() + REACH))
        .boxed()
        .sorted(comparingInt(index -> Math.abs(index - step.index())))
        .map(index -> points.get(index).changesSince(points.get(index - 1)))
        .forEach(found -> found.forEach(changes::putIfAbsent));
    return new History.Change(
        step.before(),
        step.after(),
        changes.keySet().stream().findFirst().orElse(Cause.UNEXPLAINED),
        changes.isEmpty() ? null : String.join("; ", changes.values()));
  }

  /** Says in words what is different from an earlier point. */
  Map<Cause, String> changesSince(Circumstances old) {
    Map<Cause, String> changes = new EnumMap<>(Cause.class);
    note(changes, Cause.HARDWARE, old.hardware, hardware);
    note(changes, Cause.KERNEL, old.kernel, kernel);
    note(changes, Cause.POSTGRES, old.postgres, postgres);
    note(changes, Cause.DATASET, old.dataset, dataset);
    if (old.plan != null && plan != null && PlanFingerprint.differ(old.plan, plan)) {
      changes.put(Cause.PLAN, "a change to the workload or the variant");
    }
    return changes;
  }

  private static void note(
      Map<Cause, String> changes, Cause cause, @Nullable String old, @Nullable String current) {
    if (old != null && current != null && !old.equals(current)) {
      changes.put(cause, cause + " " + old + " -> " + current);
    }
  }

  /** A host's memory varies a little from boot to boot, so it counts in whole gigabytes. */
  private static String describe(Host.Hardware host) {
    String cores = Figures.count(host.cores(), "core");
    long gigabytes = Math.round((double) host.memoryBytes() / (1 << 30));
    return "%s of %s, %s GB, %s on %s"
        .formatted(cores, host.cpu(), gigabytes, host.fileSystem(), host.device());
  }
}
