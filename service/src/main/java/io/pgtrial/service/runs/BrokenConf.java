package io.pgtrial.service.runs;

import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.submission.SettingRules;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Fails the gates of a variant that ran only because lines of its conf were left out. */
final class BrokenConf {
  private BrokenConf() {}

  static GateResult hold(GateResult gate, List<Trial> trials) {
    Map<String, String> broken = new TreeMap<>();
    trials.stream()
        .filter(trial -> trial.variantKey().equals(gate.variantKey()))
        .flatMap(trial -> Stream.ofNullable(trial.evidence().configuration().skippedSettings()))
        .flatMap(skipped -> skipped.entrySet().stream())
        .filter(line -> line.getValue().startsWith(SettingRules.BROKEN))
        .forEach(
            line ->
                broken.put(line.getKey(), line.getValue().substring(SettingRules.BROKEN.length())));
    return broken.isEmpty()
        ? gate
        : gate.failedBecause(GateResult.BROKEN_CONF + SettingRules.inWords(broken));
  }
}
