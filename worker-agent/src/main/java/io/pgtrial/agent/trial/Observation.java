package io.pgtrial.agent.trial;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.driver.Measurement;
import org.jspecify.annotations.Nullable;

/** What one start of the server showed. The measurement includes those of earlier starts. */
record Observation(
    ServerSettings settings,
    PageCache.Residency residency,
    boolean copyOnWrite,
    Measurement measurement,
    @Nullable String queryPlan) {}
