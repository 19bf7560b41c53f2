package io.pgtrial.agent.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the settings that a server accepted and then rounded, capped or could not honour. */
public final class SilentCaps {
  /**
   * In each pair, the second setting limits the first, although the first reads back as it was
   * given.
   */
  private static final List<Map.Entry<String, String>> CEILINGS =
      List.of(
          Map.entry("io_combine_limit", "io_max_combine_limit"),
          Map.entry("effective_io_concurrency", "io_max_concurrency"),
          Map.entry("maintenance_io_concurrency", "io_max_concurrency"),
          Map.entry("max_parallel_workers", "max_worker_processes"),
          Map.entry("max_parallel_workers_per_gather", "max_parallel_workers"),
          Map.entry("max_parallel_workers_per_gather", "max_worker_processes"),
          Map.entry("max_parallel_maintenance_workers", "max_parallel_workers"));

  private SilentCaps() {}

  /** A sentence for each of the asked settings that is not quite in effect. */
  public static List<String> in(
      ServerSettings settings, Map<String, String> asked, Map<String, String> build) {
    List<String> caps = new ArrayList<>();
    asked.forEach(
        (name, value) ->
            settings
                .setting(name)
                .filter(found -> !found.outranksTheFile() && found.contradicts(value))
                .ifPresent(
                    found ->
                        caps.add(
                            "%s is %s, although the plan gives %s"
                                .formatted(name, found.value(), value))));
    for (Map.Entry<String, String> pair : CEILINGS) {
      Optional<Setting> capped =
          settings.setting(pair.getKey()).filter(_ -> asked.containsKey(pair.getKey()));
      Optional<Setting> ceiling = settings.setting(pair.getValue());
      if (capped.isPresent()
          && ceiling.isPresent()
          && capped.get().number() > ceiling.get().number()) {
        caps.add(
            "%s reads %s, but %s caps it at %s"
                .formatted(
                    pair.getKey(), capped.get().value(), pair.getValue(), ceiling.get().value()));
      }
    }
    if (asked.containsKey("jit")
        && settings.get("jit").equals(Optional.of("on"))
        && "missing".equals(build.get("jit"))) {
      caps.add("jit reads on, but this build has no JIT");
    }
    return caps;
  }
}
