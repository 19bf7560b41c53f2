package io.pgtrial.service.comparisons;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Metric;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Why;
import io.pgtrial.plan.Variant;
import io.pgtrial.service.results.TrialSet;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists what differed between two sides, each of which has a valid trial. */
record Differences(List<Trial> baseline, List<Trial> variant, TrialSettings settings) {
  /** Scripts draw random values, so their rows for each transaction are never quite equal. */
  private static final double ROWS_TOLERANCE = 1.1;

  /** The server sizes these from shared_buffers unless they are set, so they say nothing more. */
  private static final Set<String> FOLLOW_SHARED_BUFFERS =
      Set.of("commit_timestamp_buffers", "subtransaction_buffers", "transaction_buffers");

  /** Lists the differences between two variants of one plan. */
  List<Why.Difference> between(Variant theirs, Variant ours) {
    Set<String> declared = new HashSet<>();
    for (Variant each : List.of(theirs, ours)) {
      declared.addAll(each.settings().keySet());
      declared.addAll(each.match());
    }
    // Agents of 0.1.0 do not say which of a target's settings its owner gave.
    boolean sourcesKnown =
        Stream.of(baseline, variant)
            .map(side -> side.getFirst().evidence())
            .allMatch(
                evidence ->
                    evidence.configuration().settingSources() != null || !evidence.isOnTarget());
    List<Why.Difference> found = all(name -> sourcesKnown && !declared.contains(name), declared);
    add(found, Why.Kind.SETUP, "setup", setup(theirs), setup(ours));
    return found;
  }

  /** Lists the differences between the trials of two runs. */
  List<Why.Difference> betweenRuns() {
    return all(_ -> false, Set.of());
  }

  private List<Why.Difference> all(Predicate<String> mayBeDefault, Set<String> declared) {
    Evidence theirs = baseline.getFirst().evidence();
    Evidence ours = variant.getFirst().evidence();
    List<Why.Difference> found = new ArrayList<>();
    add(
        found,
        Why.Kind.VERSION,
        "version",
        theirs.server().serverVersion(),
        ours.server().serverVersion());

    Map<String, String> theirSettings = settingsOf(baseline.getFirst());
    Map<String, String> ourSettings = settingsOf(variant.getFirst());
    // A setting that only one version has is part of the version, unless the plan gives it.
    Set<String> names = new TreeSet<>(theirSettings.keySet());
    names.retainAll(ourSettings.keySet());
    names.addAll(declared);
    for (String name : names) {
      if (!Objects.equals(theirSettings.get(name), ourSettings.get(name))) {
        String theirSource = sourceOf(theirs, name);
        String ourSource = sourceOf(ours, name);
        boolean isDefault = mayBeDefault.test(name) && theirSource == null && ourSource == null;
        found.add(
            new Why.Difference(
                isDefault ? Why.Kind.DEFAULT : Why.Kind.SETTING,
                name,
                theirSettings.get(name),
                ourSettings.get(name),
                theirSource,
                ourSource));
      }
    }

    if (!Objects.equals(theirSettings.get("shared_buffers"), ourSettings.get("shared_buffers"))) {
      found.removeIf(
          each -> each.kind() == Why.Kind.DEFAULT && FOLLOW_SHARED_BUFFERS.contains(each.name()));
    }
    add(found, Why.Kind.SETTING, "hardware", hardware(theirs), hardware(ours));
    add(found, Why.Kind.BUILD, "source", theirs.server().source(), ours.server().source());
    for (String name : new TreeSet<>(theirs.server().build().keySet())) {
      if (ours.server().build().containsKey(name)) {
        addBuild(
            found,
            name,
            requireNonNull(theirs.server().build().get(name)),
            ours.server().build().get(name));
      }
    }
    PlanShapes.usual(baseline)
        .ifPresent(
            old ->
                PlanShapes.usual(variant)
                    .filter(current -> PlanShapes.differ(old, current))
                    .ifPresent(current -> add(found, Why.Kind.PLAN, "query_plan", old, current)));
    rows().ifPresent(found::add);
    return found;
  }

  private static String hardware(Evidence evidence) {
    return evidence.hardware().emulated() == null
        ? "the host's own"
        : "emulated " + evidence.hardware().emulated();
  }

  private static @Nullable String sourceOf(Evidence evidence, String setting) {
    return evidence.configuration().settingSources() == null
        ? null
        : evidence.configuration().settingSources().get(setting);
  }

  private Map<String, String> settingsOf(Trial trial) {
    Map<String, String> all = new HashMap<>(settings.of(trial));

    Optional.ofNullable(trial.evidence().server().ioMethod())
        .ifPresent(method -> all.put(Variant.IO_METHOD, method));
    return all;
  }

  /**
   * Adds a difference between builds. Of the options to configure, it keeps only those that the
   * other side lacks.
   */
  private static void addBuild(
      List<Why.Difference> found, String name, String theirs, String ours) {
    if (name.equals("configure")) {
      add(found, Why.Kind.BUILD, name, without(theirs, ours), without(ours, theirs));
    } else {
      add(found, Why.Kind.BUILD, name, theirs, ours);
    }
  }

  private static @Nullable String without(String options, String others) {
    List<String> left = new ArrayList<>(List.of(options.split(" ", -1)));
    left.removeAll(List.of(others.split(" ", -1)));
    return left.isEmpty() ? null : String.join(" ", left);
  }

  /**
   * The row counts differ if every trial of one side returned more rows than any trial of the
   * other.
   */
  private Optional<Why.Difference> rows() {
    DoubleSummaryStatistics theirs = rows(baseline);
    DoubleSummaryStatistics ours = rows(variant);
    double tolerance = variant.getFirst().evidence().work().rows() == null ? ROWS_TOLERANCE : 1;
    return theirs.getCount() > 0
            && ours.getCount() > 0
            && (theirs.getMin() > tolerance * ours.getMax()
                || ours.getMin() > tolerance * theirs.getMax())
        ? Optional.of(
            new Why.Difference(
                Why.Kind.ROWS,
                "rows",
                plain(theirs.getAverage()),
                plain(ours.getAverage()),
                null,
                null))
        : Optional.empty();
  }

  private static DoubleSummaryStatistics rows(List<Trial> trials) {
    return trials.stream()
        .mapToDouble(
            trial ->
                trial.evidence().work().rows() != null
                    ? trial.evidence().work().rows()
                    : Movements.forEachTransaction(
                        trial, TrialSet.value(trial, Metric.ROWS_RETURNED)))
        .filter(Double::isFinite)
        .summaryStatistics();
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number)
        .setScale(3, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  private static @Nullable String setup(Variant variant) {
    return variant.setup().statements().isEmpty()
        ? null
        : String.join("\n", variant.setup().statements());
  }

  private static void add(
      List<Why.Difference> found,
      Why.Kind kind,
      String name,
      @Nullable String theirs,
      @Nullable String ours) {
    if (!Objects.equals(theirs, ours)) {
      found.add(new Why.Difference(kind, name, bounded(theirs), bounded(ours), null, null));
    }
  }

  /**
   * Shortens a value. A variant's setup can be megabytes long, and each of its comparisons would
   * store it.
   */
  private static @Nullable String bounded(@Nullable String text) {
    return text == null ? null : Texts.cut(text, PlanText.MAX_CHARACTERS);
  }
}
