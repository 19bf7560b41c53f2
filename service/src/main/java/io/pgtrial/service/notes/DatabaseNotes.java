package io.pgtrial.service.notes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import io.pgtrial.api.Groups;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialDatabase;
import io.pgtrial.plan.submission.SettingRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Says what database the trials ran in, and where it differs from the user's own. */
final class DatabaseNotes {
  private DatabaseNotes() {}

  static List<String> on(List<Trial> trials) {
    List<String> notes = new ArrayList<>();
    List<Trial> described =
        trials.stream().filter(trial -> trial.evidence().data().database() != null).toList();
    described.stream()
        .filter(
            trial ->
                trial.evidence().data().dataset() != null
                    || !databaseOf(trial).locale().equals("C"))
        .collect(Groups.by(DatabaseNotes::description))
        .forEach(
            (description, group) ->
                notes.add(subject(group, described) + " ran on " + description + "."));

    Map<String, List<Trial>> byLoss = new LinkedHashMap<>();
    described.forEach(
        trial ->
            databaseOf(trial)
                .notKept()
                .forEach(loss -> byLoss.computeIfAbsent(loss, _ -> new ArrayList<>()).add(trial)));
    byLoss.keySet().stream()
        .collect(Groups.by(loss -> subject(requireNonNull(byLoss.get(loss)), described)))
        .forEach(
            (subject, losses) ->
                notes.add("Not kept for %s: %s.".formatted(subject, String.join("; ", losses))));

    List<Trial> ofOldAgents =
        trials.stream()
            .filter(
                trial ->
                    trial.evidence().data().dataset() != null
                        && trial.evidence().data().database() == null)
            .toList();
    if (!ofOldAgents.isEmpty()) {
      notes.add(
          subject(ofOldAgents, trials)
              + " ran on an agent of 0.1.0, which restores a dump in the C locale and without its settings, owners and grants.");
    }

    Map<String, String> skipped = new HashMap<>();
    trials.forEach(
        trial ->
            skipped.putAll(
                requireNonNullElse(trial.evidence().configuration().skippedSettings(), Map.of())));
    if (!skipped.isEmpty()) {
      notes.add(
          "These lines of postgresql_conf were skipped: " + SettingRules.inWords(skipped) + ".");
    }
    notes.addAll(onMissingJit(trials));
    return notes;
  }

  /** Names what a production server would have compiled. A target is such a server itself. */
  private static List<String> onMissingJit(List<Trial> trials) {
    List<Trial> affected =
        trials.stream()
            .filter(trial -> !trial.evidence().isOnTarget() && wasNotCompiled(trial))
            .toList();
    return affected.isEmpty()
        ? List.of()
        : List.of(
            "JIT compilation was not tested. In %s, PostgreSQL would have compiled a statement, but this build has no JIT. The statement's query plan is marked. Most production builds have one, which can make a statement much slower or faster. Install such a build, as the PGDG packages postgresql-17 and postgresql-18-jit are, and name it with --installation NAME=PREFIX or under installations in the agent's config. If production has jit = off, give the plan that setting."
                .formatted(subject(affected, trials)));
  }

  private static boolean wasNotCompiled(Trial trial) {
    return trial.evidence().flags().contains(Evidence.NOT_COMPILED)
        || requireNonNullElse(trial.evidence().work().queryPlan(), "")
            .contains(PlanText.NOT_COMPILED);
  }

  private static String description(Trial trial) {
    TrialDatabase database = databaseOf(trial);
    return "%s in %s with the %s locale %s%s"
        .formatted(
            requireNonNullElse(trial.evidence().data().dataset(), "a database"),
            database.encoding(),
            database.localeProvider(),
            database.locale(),
            database.role() == null ? "" : ", as " + database.role());
  }

  /** Names the group's workloads, and its variants too unless it has all of them. */
  private static String subject(List<Trial> group, List<Trial> all) {
    Set<String> workloads = group.stream().map(Trial::workload).collect(toCollection(TreeSet::new));
    boolean everywhere =
        all.stream().filter(trial -> workloads.contains(trial.workload())).count() == group.size();
    return Lists.inWords(workloads)
        + (everywhere
            ? ""
            : " on " + Lists.inWords(group.stream().map(Trial::variant).sorted().toList()));
  }

  private static TrialDatabase databaseOf(Trial trial) {
    return requireNonNull(trial.evidence().data().database());
  }
}
