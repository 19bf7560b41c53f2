package io.pgtrial.service.capacity;

import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.report.Csv;
import io.pgtrial.report.Figures;
import java.util.stream.Stream;

/** The organisation's report as CSV. */
final class CapacityFiles {

  private CapacityFiles() {}

  /** A row for each service and each of its options, then for each team and the organisation. */
  static String csv(CapacityReport report) {
    StringBuilder csv =
        new StringBuilder(
            Csv.line(
                "kind",
                "team",
                "service",
                "utilization",
                "runs_out_month",
                "instances",
                "instances_needed",
                "monthly_cost",
                "horizon_monthly_cost",
                "monthly_saving",
                "currency",
                "variant",
                "instance_class",
                "status",
                "capacity_tps",
                "at_least",
                "within_noise",
                "demand_tps",
                "months_left",
                "run_id",
                "measured_at",
                "age_days",
                "emulated",
                "horizon_instances",
                "services",
                "at_risk",
                "unmeasured",
                "unpriced",
                "warnings"));
    for (CapacityReport.Service service : report.services()) {
      csv.append(line("service", service, service.current(), report));
      Stream.ofNullable(service.best())
          .forEach(best -> csv.append(line("best", service, best, report)));
      service.options().forEach(option -> csv.append(line("option", service, option, report)));
    }
    report.teams().forEach(team -> csv.append(line("team", team, report)));
    return csv.append(line("organisation", report.organisation(), report)).toString();
  }

  private static String line(
      String kind,
      CapacityReport.Service service,
      CapacityReport.Option each,
      CapacityReport report) {
    return Csv.line(
        kind,
        service.team(),
        service.service(),
        each.utilization(),
        each.runsOutMonth(),
        each.instances(),
        each.instancesNeeded(),
        each.monthlyCost(),
        each.horizonMonthlyCost(),
        each.monthlySaving(),
        report.currency(),
        each.variant(),
        each.instanceClass(),
        each.status(),
        each.capacityTps(),
        each.atLeast(),
        each.withinNoise(),
        each.demandTps(),
        each.monthsLeft(),
        each.runId(),
        each.measuredAt(),
        each.ageDays(),
        each.emulated(),
        each.horizonInstances(),
        1,
        each.runsOutWithin(report.horizonMonths()) ? 1 : 0,
        each.status().isUnknown() ? 1 : 0,
        each.monthlyCost() == null ? 1 : 0,
        String.join(" ", CapacityNotes.onMeasurement(each)));
  }

  /** A sum of money is left empty if it would be the cost of no service. */
  private static String line(String kind, CapacityReport.Totals each, CapacityReport report) {
    boolean priced = each.unpriced() < each.services();
    boolean bounded =
        report.services().stream()
            .filter(service -> kind.equals("organisation") || service.team().equals(each.name()))
            .anyMatch(service -> service.current().atLeast());
    return Csv.line(
        kind,
        each.name(),
        "",
        each.utilization(),
        each.runsOutMonth(),
        each.instances(),
        each.instancesNeeded(),
        priced ? each.monthlyCost() : "",
        priced ? each.horizonMonthlyCost() : "",
        priced ? each.monthlySaving() : "",
        report.currency(),
        "",
        "",
        "",
        "",
        bounded,
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        each.horizonInstances(),
        each.services(),
        each.atRisk(),
        each.unmeasured(),
        each.unpriced(),
        each.unpriced() == 0
            ? ""
            : "The costs leave out %s without a price."
                .formatted(Figures.count(each.unpriced(), "service")));
  }
}
