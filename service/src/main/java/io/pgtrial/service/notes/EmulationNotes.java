package io.pgtrial.service.notes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Groups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.TrialLimits;
import io.pgtrial.report.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what hardware was emulated, and how closely. */
public final class EmulationNotes {
  /** A disk that reached less than this share of a limit is noted as slower than asked. */
  private static final double LEAST_SHARE_OF_LIMIT = 0.9;

  private static final double MOST_SHARE_OF_LATENCY = 1.25;

  private EmulationNotes() {}

  static List<String> onTrials(List<Trial> trials) {
    List<String> notes = new ArrayList<>();
    List<TrialDisk> disks =
        trials.stream()
            .flatMap(trial -> Stream.ofNullable(trial.evidence().hardware().disk()))
            .collect(Groups.by(TrialDisk::name))
            .values()
            .stream()
            .map(List::getFirst)
            .toList();
    if (!disks.isEmpty()) {
      notes.add(
          "Emulated disks have no bursts and no slow tail, and take some of the host's CPU. As measured before the trials: "
              + disks.stream().map(EmulationNotes::describe).collect(joining("; "))
              + ".");
    }
    for (TrialDisk disk : disks) {
      if (disk.delivered().latencyMs() > MOST_SHARE_OF_LATENCY * disk.asked().latencyMs()) {
        notes.add(
            "Stalls of this host made the disk %s slower on average than the %s that was asked for."
                .formatted(
                    disk.name(), Figures.value(Metric.ELAPSED_MS, disk.asked().latencyMs())));
      }
      if (fallsShort(disk.asked().iops(), disk.delivered().iops())
          || fallsShort(disk.asked().throughput(), disk.delivered().throughput())) {
        notes.add(
            "This host could not drive the disk %s to its limits, so a workload that comes near them is slower here than on the real disk."
                .formatted(disk.name()));
      }
    }
    variants(
            trials,
            trial ->
                limitsOf(trial)
                    .filter(limits -> !limits.cpus().isEmpty() && limits.driverCpus().isEmpty())
                    .isPresent())
        .ifPresent(
            names ->
                notes.add(
                    names + " had all of the host's CPUs, and so shared them with the driver."));
    variants(
            trials,
            trial ->
                limitsOf(trial)
                    .map(TrialLimits::memory)
                    .filter(
                        memory ->
                            requireNonNullElse(trial.evidence().data().datasetBytes(), 0L) > memory)
                    .isPresent())
        .ifPresent(
            names ->
                notes.add(
                    names
                        + " had less memory than the dataset takes, so even warm trials read from the disk."));
    return notes;
  }

  public static List<String> onComparisons(List<Comparison> comparisons) {
    List<String> names =
        comparisons.stream()
            .flatMap(
                row ->
                    Stream.concat(
                        Stream.ofNullable(row.hardware().baselineEmulated()),
                        Stream.ofNullable(row.hardware().emulated())))
            .distinct()
            .toList();
    return names.isEmpty()
        ? List.of()
        : List.of("These figures come from emulated hardware: " + Lists.inWords(names) + ".");
  }

  private static String describe(TrialDisk disk) {
    TrialDisk.Speed speed = disk.delivered();
    return "%s read in %s and wrote in %s%s%s"
        .formatted(
            disk.name(),
            Figures.value(Metric.ELAPSED_MS, speed.latencyMs()),
            Figures.value(Metric.ELAPSED_MS, speed.writeLatencyMs()),
            speed.iops() == null
                ? ""
                : ", up to " + Figures.number((double) speed.iops()) + " IOPS",
            speed.throughput() == null
                ? ""
                : ", up to " + Figures.bytes((double) speed.throughput()) + " a second");
  }

  private static boolean fallsShort(@Nullable Long asked, @Nullable Long delivered) {
    return asked != null
        && delivered != null
        && (double) delivered < LEAST_SHARE_OF_LIMIT * (double) asked;
  }

  private static Optional<TrialLimits> limitsOf(Trial trial) {
    return Optional.ofNullable(trial.evidence().hardware().limits());
  }

  private static Optional<String> variants(List<Trial> trials, Predicate<Trial> applies) {
    return Optional.of(
            trials.stream().filter(applies).map(Trial::variant).distinct().sorted().toList())
        .filter(names -> !names.isEmpty())
        .map(Lists::inWords);
  }
}
