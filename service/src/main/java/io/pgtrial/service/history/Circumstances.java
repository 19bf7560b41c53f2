package io.pgtrial.service.history;

import io.pgtrial.api.agent.Host;
import io.pgtrial.api.history.History;
import io.pgtrial.api.report.Figures;
import io.pgtrial.api.run.Evidence;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The hardware, software and plan behind a point of history. A part is null where it is unknown, as
 * for imported results.
 *
 * @param plan the {@link PlanFingerprint}
 */
public record Circumstances(
    @Nullable String hardware,
    @Nullable String kernel,
    @Nullable String postgres,
    @Nullable String plan) {
  /** A change point may be detected this many points away from its true place. */
  private static final int REACH = 2;

  /** A host's memory varies a little from boot to boot, so it counts in whole gigabytes. */
  static Circumstances of(@Nullable Host host, Evidence evidence, @Nullable String plan) {
    Optional<Host.Hardware> machine = Optional.ofNullable(host).map(Host::hardware);
    return new Circumstances(
        machine
            .map(
                each ->
                    "%s of %s, %s GB, %s on %s"
                        .formatted(
                            Figures.count(each.cores(), "core"),
                            each.cpu(),
                            Math.round((double) each.memoryBytes() / (1 << 30)),
                            each.fileSystem(),
                            each.device()))
            .orElse(null),
        machine.map(Host.Hardware::kernel).orElse(null),
        evidence.serverVersion(),
        plan);
  }

  /**
   * Names everything that changed around a change point. The first of those is given as its cause.
   */
  static History.Change explain(ChangePoints.Step step, List<Circumstances> points) {
    Map<History.Cause, String> changes = new EnumMap<>(History.Cause.class);
    for (int index = Math.max(1, step.index() - REACH);
        index <= Math.min(points.size() - 1, step.index() + REACH);
        index++) {
      Circumstances old = points.get(index - 1);
      Circumstances current = points.get(index);
      note(changes, History.Cause.HARDWARE, old.hardware, current.hardware);
      note(changes, History.Cause.KERNEL, old.kernel, current.kernel);
      note(changes, History.Cause.POSTGRES, old.postgres, current.postgres);
      if (old.plan != null
          && current.plan != null
          && PlanFingerprint.differ(old.plan, current.plan)) {
        changes.put(History.Cause.PLAN, "a change to the workload or the variant");
      }
    }

    return new History.Change(
        step.before(),
        step.after(),
        changes.keySet().stream().findFirst().orElse(History.Cause.UNEXPLAINED),
        changes.isEmpty() ? null : String.join("; ", changes.values()));
  }

  private static void note(
      Map<History.Cause, String> changes,
      History.Cause cause,
      @Nullable String old,
      @Nullable String current) {
    if (old != null && current != null && !old.equals(current)) {
      changes.putIfAbsent(cause, cause + " " + old + " -> " + current);
    }
  }
}
