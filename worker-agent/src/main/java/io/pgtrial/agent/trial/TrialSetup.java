package io.pgtrial.agent.trial;

import io.pgtrial.agent.settings.SettingsPolicy;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.plan.Eviction;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Schedule;
import io.pgtrial.api.plan.Variant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one trial needs before it begins.
 *
 * @param entry its variant has all of the settings that it is to have, matched ones too
 * @param datasetVersion the name and version of the dump or data directory that the data came from
 */
record TrialSetup(
    Schedule.Entry entry,
    Testbed testbed,
    Pace pace,
    PageCache pageCache,
    @Nullable String datasetVersion) {
  static final String AUTOVACUUM = "autovacuum";

  Scenario scenario() {
    return entry.scenario();
  }

  Variant variant() {
    return entry.variant();
  }

  /**
   * Autovacuum could warm a cold table, or do a single query's work for it. A plan can turn it on.
   */
  Map<String, String> settings() {
    Map<String, String> settings = SettingsPolicy.forFile(variant());
    if (testbed.restarts()
        && (scenario().cache() == Cache.COLD || !scenario().job().stop().timed())) {
      settings.putIfAbsent(AUTOVACUUM, "off");
    }
    return settings;
  }

  /**
   * Whether a cold trial's dataset is evicted only once its server is up. A hypervisor takes back
   * memory that stays free, and a scan that must fault it in again takes up to twice as long. But
   * if the server could read the dataset by itself meanwhile, a late eviction would hide that its
   * shared buffers were warm.
   */
  boolean evictsDatasetLate() {
    return scenario().cache() == Cache.COLD
        && pageCache.eviction() == Eviction.FILES
        && !variant().isTarget()
        && "off".equals(settings().get(AUTOVACUUM))
        && !settings().containsKey("shared_preload_libraries");
  }
}
