package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.Trial;
import java.util.Map;

/** Looks up all of a trial's settings, of which its evidence has only a few. */
public interface TrialSettings {
  Map<String, String> of(Trial trial);
}
