package io.pgtrial.report;

import static io.pgtrial.report.RunCapacityWording.timesTheLog;
import static io.pgtrial.report.RunCapacityWording.tps;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.capacity.CapacityReport.Option;
import io.pgtrial.api.capacity.CapacityReport.Service;
import io.pgtrial.api.capacity.CapacityReport.Status;
import io.pgtrial.api.capacity.CapacityReport.Totals;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.report.Block.Row;
import io.pgtrial.report.Block.Table;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the organisation's capacity report into words. */
public final class CapacityWording {
  private CapacityWording() {}

  /** Returns a row for each service. The function names the run that measured it. */
  static Table services(CapacityReport report, Function<UUID, String> run) {
    return Table.of(
        List.of(
            "service",
            "team",
            "runs on",
            "capacity of one",
            "demand",
            "used",
            "runs out",
            "instances",
            report.currency() + " a month",
            "measured"),
        report.services(),
        service -> row(report, service, run));
  }

  private static Row row(CapacityReport report, Service service, Function<UUID, String> run) {
    Option now = service.current();
    boolean later = now.atLeast() && now.runsOutMonth() != null;
    return Row.of(
            service.service(),
            service.team(),
            name(now),
            capacity(now),
            demand(now),
            used(now.utilization(), now.atLeast()),
            now.utilization() == null ? "-" : runsOut(now.runsOutMonth(), later, report),
            now.instances() + needs(now),
            cost(now.monthlyCost(), now.horizonMonthlyCost()),
            age(now, run))
        .linkedTo(now.runId())
        .alarmingIf(now.runsOutWithin(report.horizonMonths()));
  }

  private static String demand(Option now) {
    return now.demandFrom() == null
        ? "no peak_tps"
        : tps(now.demandTps(), false)
            + (now.demandFrom() == CapacityReport.Source.LOG ? ", from the log" : "");
  }

  private static String needs(Option now) {
    if (now.needsLargerMachine()) {
      return (now.atLeast() ? ", may need" : ", needs") + " a larger machine";
    }
    return now.instancesNeeded() == null ? "" : ", needs " + now.instancesNeeded();
  }

  static Table options(CapacityReport report, Function<UUID, String> run) {
    List<Row> rows = new ArrayList<>();
    for (Service service : report.services()) {
      for (Option option : alternatives(service)) {
        rows.add(
            Row.of(
                    service.service(),
                    name(option),
                    capacity(option),
                    option.instancesNeeded() == null ? "-" : String.valueOf(option.instances()),
                    money(option.monthlyCost()),
                    money(option.monthlySaving()),
                    remarks(service, option),
                    age(option, run))
                .linkedTo(option.runId()));
      }
    }
    return new Table(
        List.of(
            "service",
            "option",
            "capacity of one",
            "instances",
            report.currency() + " a month",
            "saves",
            "",
            "measured"),
        rows,
        Set.of(3, 4, 5));
  }

  private static List<Option> alternatives(Service service) {
    return Stream.concat(Stream.ofNullable(service.best()), service.options().stream())
        .distinct()
        .toList();
  }

  public static Table totals(CapacityReport report) {
    List<Row> rows = new ArrayList<>();
    for (Totals team : report.teams()) {
      rows.add(total(report, team, service -> service.team().equals(team.name())));
    }
    rows.add(total(report, report.organisation(), _ -> true));
    return new Table(
        List.of(
            "team",
            "services",
            "used",
            "first runs out",
            "instances",
            "needed",
            report.currency() + " a month",
            "could save"),
        rows,
        Set.of());
  }

  private static Row total(CapacityReport report, Totals each, Predicate<Service> belongs) {
    List<Option> members =
        report.services().stream().filter(belongs).map(Service::current).toList();
    boolean bounded = members.stream().anyMatch(Option::atLeast);
    boolean firstIsBounded =
        members.stream()
            .filter(
                now -> now.runsOutMonth() != null && now.runsOutMonth().equals(each.runsOutMonth()))
            .map(Option::atLeast)
            .reduce(Boolean::logicalAnd)
            .orElse(false);
    String runsOut =
        members.stream().anyMatch(now -> now.status() == Status.SLO_NOT_MET)
            ? "now: an slo is not met"
            : each.utilization() == null
                ? "-"
                : runsOut(each.runsOutMonth(), firstIsBounded, report)
                    + (each.unmeasured() > 0 ? ", of those measured" : "");
    return Row.of(
        each.name(),
        each.services()
            + (each.unmeasured() == 0
                ? ""
                : ", " + each.unmeasured() + " of unknown " + unknown(members))
            + (each.unpriced() == 0 ? "" : ", " + each.unpriced() + " without a price"),
        used(each.utilization(), bounded),
        runsOut,
        each.instances()
            + (each.horizonInstances() == each.instances()
                ? ""
                : (bounded ? ", then at most " : ", then ") + each.horizonInstances()),
        (bounded ? "at most " : "")
            + each.instancesNeeded()
            + (each.needLargerMachines() == 0
                ? ""
                : ", " + each.needLargerMachines() + " of them larger"),
        each.unpriced() == each.services()
            ? "-"
            : (each.unpriced() > 0 ? "at least " : "")
                + cost(each.monthlyCost(), each.horizonMonthlyCost()),
        each.unpriced() == each.services() ? "-" : money(each.monthlySaving()));
  }

  private static String unknown(List<Option> current) {
    return current.stream().anyMatch(now -> now.status() == Status.NO_DEMAND)
        ? "capacity or demand"
        : "capacity";
  }

  public static String headline(CapacityReport report) {
    return "Capacity on %s, for the next %s at no more than %s utilisation"
        .formatted(
            report.date(),
            Figures.count(report.horizonMonths(), "month"),
            Figures.percent(report.maxUtilization()));
  }

  /** The report in a few sentences, which say what is unknown and what is only a bound. */
  public static String answer(CapacityReport report) {
    Totals all = report.organisation();
    List<Option> current = report.services().stream().map(Service::current).toList();
    boolean bounded =
        current.stream()
            .anyMatch(now -> now.atLeast() && now.runsOutWithin(report.horizonMonths()));
    String risk =
        "%s%s of %s will run out of headroom within %s%s."
                .formatted(
                    bounded ? "At most " : "",
                    all.atRisk(),
                    Figures.count(all.services(), "service"),
                    Figures.count(report.horizonMonths(), "month"),
                    all.unmeasured() == 0
                        ? ""
                        : ", not counting "
                            + all.unmeasured()
                            + " whose "
                            + unknown(current)
                            + " is unknown")
            + largerMachines(report);
    if (all.unpriced() == all.services()) {
      return risk + " Their cost is unknown, since no instance class has a price.";
    }
    return "%s %s %s %s a month today and %s%s by then%s%s."
        .formatted(
            risk,
            all.unpriced() == 0
                ? "All the services cost"
                : "Leaving out the " + all.unpriced() + " without a price, they cost",
            money(all.monthlyCost()),
            report.currency(),
            bounded ? "at most " : "",
            money(all.horizonMonthlyCost()),
            all.needLargerMachines() == 0 ? "" : ", before any larger machine",
            saving(all.monthlySaving()));
  }

  private static String largerMachines(CapacityReport report) {
    List<Service> outgrown =
        report.services().stream().filter(each -> each.current().needsLargerMachine()).toList();
    if (outgrown.isEmpty()) {
      return "";
    }
    boolean isSure = outgrown.stream().noneMatch(each -> each.current().atLeast());
    return " %s %s a larger machine, since more instances would not share the writes."
        .formatted(
            Lists.inWords(outgrown.stream().map(Service::service).toList()),
            !isSure ? "may need" : outgrown.size() == 1 ? "needs" : "each need");
  }

  private static String saving(double monthly) {
    if (monthly == 0) {
      return "";
    }
    return monthly > 0
        ? "; the best options would save " + money(monthly) + " a month"
        : "; the best options would cost " + money(-monthly) + " a month more";
  }

  public static String money(@Nullable Double amount) {
    return amount == null
        ? "-"
        : String.format(Locale.ROOT, amount == Math.rint(amount) ? "%,.0f" : "%,.2f", amount);
  }

  private static String name(Option option) {
    return option.variant()
        + " on "
        + option.instanceClass()
        + (option.emulated() == null ? "" : " (emulated)");
  }

  private static String remarks(Service service, Option option) {
    List<String> remarks = new ArrayList<>();
    if (option.equals(service.best())) {
      remarks.add(service.options().contains(option) ? "best" : "best: fewer instances");
    }
    if (option.withinNoise()) {
      remarks.add("its capacity is within noise of today's");
    }
    return String.join("; ", remarks);
  }

  private static String capacity(Option option) {
    return switch (option.status()) {
      case MEASURED, NO_DEMAND ->
          tps(requireNonNull(option.capacityTps()), option.atLeast()) + timesTheLog(option.speed());
      case UNMEASURED -> "not measured";
      case NOT_ESTABLISHED -> "not established";
      case SLO_NOT_MET -> "no rate met the slo";
    };
  }

  private static String runsOut(@Nullable String month, boolean orLater, CapacityReport report) {
    boolean now = YearMonth.from(report.date()).toString().equals(month);
    return (now ? "now" : requireNonNullElse(month, "never")) + (orLater ? " or later" : "");
  }

  public static String cost(@Nullable Double now, @Nullable Double atHorizon) {
    return money(now)
        + (atHorizon == null || atHorizon.equals(now) ? "" : ", then " + money(atHorizon));
  }

  private static String age(Option option, Function<UUID, String> run) {
    Integer days = option.ageDays();
    return option.runId() == null || days == null
        ? "-"
        : (days == 0 ? "today" : Figures.count(days, "day") + " ago")
            + ", "
            + run.apply(option.runId());
  }

  private static String used(@Nullable Double fraction, boolean atMost) {
    return fraction == null ? "-" : (atMost ? "at most " : "") + Figures.share(fraction);
  }
}
