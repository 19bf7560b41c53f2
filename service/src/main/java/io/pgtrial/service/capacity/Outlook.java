package io.pgtrial.service.capacity;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.capacity.Demand;
import io.pgtrial.api.run.Capacity;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns the figures of each service's options into the organisation's report. */
final class Outlook {
  private static final int STALE_DAYS = 90;

  // As in reporting.capacity.
  private static final double DAYS_IN_A_MONTH = 30.4375;
  private static final int NEVER_MONTHS = 12_000;

  private Outlook() {}

  /** The current option comes first, and then the others, the cheapest first. */
  static CapacityReport.Service service(
      String name, String team, List<CapacityReport.Option> all, LocalDate today) {
    CapacityReport.Option current = all.getFirst();
    List<CapacityReport.Option> options = all.subList(1, all.size());
    // A variant that is not shown to be faster on the same machines is no ground for a saving.
    Stream<CapacityReport.Option> sure =
        options.stream()
            .filter(
                option ->
                    !option.withinNoise()
                        || !option.instanceClass().equals(current.instanceClass()))
            // Nor does an emulated figure promise a saving over a measured one.
            .filter(option -> option.emulated() == null || current.emulated() != null);
    CapacityReport.Option best =
        Stream.concat(withFewerInstances(current, today).stream(), sure)
            .filter(option -> saving(option) > 0)
            .reduce((first, later) -> saving(later) > saving(first) ? later : first)
            .orElse(null);
    return new CapacityReport.Service(name, team, current, options, best);
  }

  static CapacityReport of(Demand demand, LocalDate today, List<CapacityReport.Service> unordered) {
    List<CapacityReport.Service> services =
        unordered.stream()
            .sorted(
                comparing((CapacityReport.Service each) -> monthsLeft(each.current()))
                    .thenComparing(each -> -requireNonNullElse(each.current().utilization(), 0.0))
                    .thenComparing(CapacityReport.Service::service))
            .toList();
    List<CapacityReport.Totals> teams =
        services.stream()
            .collect(groupingBy(CapacityReport.Service::team, TreeMap::new, toList()))
            .entrySet()
            .stream()
            .map(team -> totals(team.getKey(), team.getValue()))
            .toList();
    return new CapacityReport(
        today,
        demand.maxUtilization(),
        demand.horizonMonths(),
        demand.currency(),
        totals("organisation", services),
        teams,
        services,
        notes(demand, services));
  }

  private static Optional<CapacityReport.Option> withFewerInstances(
      CapacityReport.Option now, LocalDate today) {
    Long needed = now.instancesNeeded();
    if (needed == null
        || needed >= now.instances()
        || now.monthlyCost() == null
        || now.utilization() == null) {
      return Optional.empty();
    }
    double share = (double) needed / (double) now.instances();
    double cost = Math.round(100 * now.monthlyCost() * share) / 100.0;
    Optional<Double> monthsLeft =
        Optional.ofNullable(now.monthsLeft())
            .map(months -> months + Math.log(share) / Math.log1p(now.growthPerMonth()));
    return Optional.of(
        new CapacityReport.Option(
            now.variant(),
            now.instanceClass(),
            now.status(),
            now.capacityTps(),
            now.atLeast(),
            now.lowTps(),
            now.highTps(),
            false,
            now.demandTps(),
            now.growthPerMonth(),
            needed,
            now.utilization() / share,
            monthsLeft.orElse(null),
            monthsLeft
                .filter(months -> months < NEVER_MONTHS)
                .map(
                    months ->
                        YearMonth.from(today.plusDays(Math.round(months * DAYS_IN_A_MONTH)))
                            .toString())
                .orElse(null),
            needed,
            cost,
            cost,
            now.monthlyCost() - cost,
            now.runId(),
            now.measuredAt(),
            now.ageDays(),
            now.emulated()));
  }

  private static CapacityReport.Totals totals(String name, List<CapacityReport.Service> services) {
    List<CapacityReport.Option> current =
        services.stream().map(CapacityReport.Service::current).toList();
    List<CapacityReport.Option> measured =
        current.stream().filter(each -> each.utilization() != null).toList();
    double busyInstances =
        measured.stream()
            .mapToDouble(each -> requireNonNull(each.utilization()) * (double) each.instances())
            .sum();
    return new CapacityReport.Totals(
        name,
        services.size(),
        services.size() - measured.size(),
        (int) current.stream().filter(each -> each.monthlyCost() == null).count(),
        measured.isEmpty()
            ? null
            : busyInstances
                / (double) measured.stream().mapToLong(CapacityReport.Option::instances).sum(),
        current.stream()
            .flatMap(each -> Stream.ofNullable(each.runsOutMonth()))
            .min(Comparator.naturalOrder())
            .orElse(null),
        current.stream().mapToLong(CapacityReport.Option::instances).sum(),
        current.stream()
            .mapToLong(each -> requireNonNullElse(each.instancesNeeded(), each.instances()))
            .sum(),
        current.stream()
            .mapToLong(
                each -> Math.max(each.instances(), requireNonNullElse(each.instancesNeeded(), 0L)))
            .sum(),
        current.stream().mapToDouble(each -> requireNonNullElse(each.monthlyCost(), 0.0)).sum(),
        current.stream()
            .mapToDouble(
                each ->
                    requireNonNullElse(
                        each.horizonMonthlyCost(), requireNonNullElse(each.monthlyCost(), 0.0)))
            .sum(),
        services.stream()
            .flatMap(each -> Stream.ofNullable(each.best()))
            .mapToDouble(Outlook::saving)
            .sum());
  }

  private static List<String> notes(Demand demand, List<CapacityReport.Service> services) {
    if (services.isEmpty()) {
      return List.of("There is no planner's file yet. Send one with pgtrial capacity FILE.");
    }
    List<String> notes = new ArrayList<>();
    notes.add(
        "This assumes that a service's load divides evenly among its instances, and that its workload is like the one measured.");
    Map<String, Demand.Service> asked =
        demand.services().stream().collect(toMap(Demand.Service::service, each -> each));
    for (CapacityReport.Service service : services) {
      Demand.Service wanted = asked.get(service.service());
      if (service.current().status() == CapacityReport.Status.UNMEASURED && wanted != null) {
        notes.add(
            "%s: no completed run of the plan %s, other than excluded ones, has an slo for the workload %s with the variant %s on the instance class %s.%s"
                .formatted(
                    wanted.service(),
                    wanted.plan(),
                    wanted.scenario() == null
                        ? wanted.workload()
                        : wanted.workload() + " in the scenario " + wanted.scenario(),
                    wanted.variant(),
                    wanted.instanceClass(),
                    measuredInstead(service)));
      }
    }
    note(
        notes,
        services,
        CapacityReport.Option::atLeast,
        "the highest rate tried passed, so the true capacity may be higher, and fewer instances may do. Measure at higher rates before buying or moving");
    note(
        notes,
        services,
        now -> Capacity.isUnsteady(now.capacityTps(), now.lowTps()),
        "a round gave under three quarters of the capacity, so measure again with longer trials before relying on it");
    note(
        notes,
        services,
        now -> now.monthlyCost() == null,
        "the instance class has no price, so the totals leave its cost out");
    note(
        notes,
        services,
        now -> requireNonNullElse(now.ageDays(), 0) > STALE_DAYS,
        "the measurement is over " + STALE_DAYS + " days old");
    note(
        notes,
        services,
        now -> now.emulated() != null,
        "the current capacity was measured on emulated hardware");
    if (services.stream()
        .flatMap(each -> each.options().stream())
        .anyMatch(option -> option.emulated() != null)) {
      notes.add(
          "An emulated option has this host's processors and a model of its disk. Confirm it on the real hardware before moving; the totals count its saving only against an emulated current option.");
    }
    return notes;
  }

  private static String measuredInstead(CapacityReport.Service service) {
    return service.options().isEmpty()
        ? ""
        : service.options().stream()
            .map(option -> option.variant() + " on " + option.instanceClass())
            .collect(joining(", ", " Is one of these meant? ", "."));
  }

  private static void note(
      List<String> notes,
      List<CapacityReport.Service> services,
      Predicate<CapacityReport.Option> applies,
      String text) {
    String names =
        services.stream()
            .filter(each -> applies.test(each.current()))
            .map(CapacityReport.Service::service)
            .collect(joining(", "));
    if (!names.isEmpty()) {
      notes.add(names + ": " + text + ".");
    }
  }

  /**
   * A service that cannot meet its slo at all is most at risk, and one never measured comes last.
   */
  private static double monthsLeft(CapacityReport.Option current) {
    return switch (current.status()) {
      case SLO_NOT_MET -> -1;
      case MEASURED -> requireNonNullElse(current.monthsLeft(), Double.MAX_VALUE);
      case UNMEASURED -> Double.POSITIVE_INFINITY;
    };
  }

  private static double saving(CapacityReport.Option option) {
    return requireNonNullElse(option.monthlySaving(), 0.0);
  }
}
