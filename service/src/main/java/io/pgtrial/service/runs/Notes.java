package io.pgtrial.service.runs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.Metric;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a reader should know before trusting a run's verdicts. */
final class Notes {
  private static final Map<String, String> FLAG_MEANINGS =
      Map.of(
          Evidence.RATE_NOT_REACHED,
          "did not reach the rate, so their latency is mostly queueing and grows with the duration",
          Evidence.EXTRA_ROUND_TRIPS,
          "waited for the server at each \\syncpipeline, where pgbench would not",
          Evidence.DRIVER_SATURATED,
          "were limited by the driver's own CPU or garbage collection, which hides differences between servers");

  private Notes() {}

  static List<String> on(Run run, List<Trial> trials) {
    List<String> notes = new ArrayList<>();
    if (run.status().ended() && run.status() != RunStatus.COMPLETED && !trials.isEmpty()) {
      notes.add(
          "The run ended early, after %s of %s trials."
              .formatted(run.progress().trialsDone(), run.progress().trialsTotal()));
    }
    group(
            trials,
            trial -> trial.status() == TrialStatus.UNSUPPORTED,
            trial -> trial.variant() + " is unsupported: " + trial.reason())
        .forEach((note, group) -> notes.add(note + " (" + count(group) + ")"));
    for (TrialStatus status : List.of(TrialStatus.FAILED, TrialStatus.INVALID)) {
      group(trials, trial -> trial.status() == status, Notes::series)
          .forEach(
              (series, group) ->
                  notes.add(
                      "%s: %s %s: %s"
                          .formatted(series, count(group), status, group.getFirst().reason())));
    }
    group(trials, trial -> failures(trial) > 0, Notes::series)
        .forEach(
            (series, group) ->
                notes.add(
                    "%s: %s transactions failed in %s."
                        .formatted(
                            series,
                            group.stream().mapToLong(Notes::failures).sum(),
                            count(group))));
    new TreeMap<>(FLAG_MEANINGS)
        .forEach(
            (flag, meaning) ->
                group(trials, trial -> trial.evidence().flags().contains(flag), Notes::series)
                    .forEach(
                        (series, group) ->
                            notes.add("%s: %s %s.".formatted(series, count(group), meaning))));
    Set<String> sources =
        group(
                trials,
                trial -> trial.evidence().source() != null,
                trial -> requireNonNull(trial.evidence().source()))
            .keySet();
    if (sources.size() > 1) {
      notes.add(
          "The binaries came from different sources (%s), so they may differ in compiler and build options too."
              .formatted(String.join(", ", sources)));
    }
    return notes;
  }

  private static Map<String, List<Trial>> group(
      List<Trial> trials, Predicate<Trial> wanted, Function<Trial, String> key) {
    return trials.stream().filter(wanted).collect(groupingBy(key, LinkedHashMap::new, toList()));
  }

  private static String series(Trial trial) {
    return Scenario.title(trial.workload(), trial.scenario()) + " on " + trial.variant();
  }

  private static long failures(Trial trial) {
    return trial.metrics().count(Metric.FAILED_TRANSACTIONS);
  }

  private static String count(List<Trial> trials) {
    return trials.size() + (trials.size() == 1 ? " trial" : " trials");
  }
}
