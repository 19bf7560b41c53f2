package io.pgtrial.agent.doctor;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.database.ExistingData;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.testbed.DatabaseProfile;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.TrialDatabase;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Prepare;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.PostgresException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tries a dataset's build on the newest major versions at hand, to say what a run would lose or
 * fail at.
 */
record DatasetCheck(DatasetConfig source, Datasets datasets) {
  private static final int MOST_VERSIONS = 2;

  /** A larger data directory is not checked, since it can only be built whole. */
  private static final long MAX_COPIED_BYTES = 2L << 30;

  List<Finding> run() throws IOException {
    String check = "dataset " + source.name();
    Optional<String> whyUnusable = ExistingData.whyUnusable(source);
    if (whyUnusable.isPresent()) {
      return List.of(
          Finding.problem(
              check, whyUnusable.get(), "Correct the dataset, or its entry under datasets."));
    }
    if (!source.isDump() && Folders.size(source.path().toRealPath()) > MAX_COPIED_BYTES) {
      return List.of(
          Finding.warning(
              check,
              "a data directory of PostgreSQL %s, too large to try here; it loses its configuration, other databases, subscriptions and foreign servers"
                  .formatted(ExistingData.majorOf(source)),
              "The first run's report lists what was not kept."));
    }
    NavigableMap<Integer, Installation> byMajor = new TreeMap<>();
    for (Installation each : datasets.existing().installations().atHand()) {
      byMajor.putIfAbsent(each.version().major(), each);
    }
    if (byMajor.isEmpty()) {
      return List.of(
          Finding.warning(
              check,
              "it could not be tried, since no PostgreSQL is at hand",
              "Install one, or run any plan to download one, and run doctor again."));
    }
    List<Finding> findings = new ArrayList<>();
    for (Installation installation :
        byMajor.descendingMap().values().stream().limit(MOST_VERSIONS).toList().reversed()) {
      findings.add(dryRun(check + " on " + installation.version().major(), installation));
    }
    return findings;
  }

  private Finding dryRun(String check, Installation installation) throws IOException {
    Dataset dataset = Dataset.of(source.name(), Prepare.NONE);
    try {
      Optional<String> unsupported = datasets.existing().whyUnsupported(dataset, installation);
      if (unsupported.isPresent()) {
        return Finding.warning(
            check, unsupported.get(), "Variants of this version will be unsupported.");
      }
      DatabaseProfile profile = datasets.dryRun(installation, dataset);
      TrialDatabase database = profile.evidence(null, true);
      String locale = database.localeProvider() + " locale " + database.locale();
      String detail = profile.version() + ", in " + database.encoding() + " with the " + locale;
      return database.notKept().isEmpty()
          ? Finding.ok(check, detail)
          : Finding.warning(
              check, detail, "Not kept: " + String.join("; ", database.notKept()) + ".");
    } catch (SQLException | RunFailure | PostgresException e) {
      return Finding.problem(
          check,
          Texts.reason(String.valueOf(e.getMessage())).replaceAll("\\s+", " "),
          "A run on this version would fail in the same way.");
    }
  }
}
