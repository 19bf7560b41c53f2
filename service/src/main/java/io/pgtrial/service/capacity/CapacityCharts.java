package io.pgtrial.service.capacity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Groups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.report.Block;
import io.pgtrial.report.CapacityOutline;
import io.pgtrial.report.CapacityWording;
import io.pgtrial.report.Charts;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Outline;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.charts.RowChart;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The charts of the organisation's report, and of a run's rates. */
public record CapacityCharts(CapacityReport report, List<Capacity> measurements) implements Charts {
  /** The chart shows as many services as there are colours. */
  static final int MOST_SERVICES = 8;

  private static final int MOST_COSTS = 30;

  /** A service that grows past this runs along the top, so that it does not flatten the others. */
  private static final double MOST_PERCENT_DRAWN = 150;

  /** A chart for each workload and host, with a line for each variant and the limit drawn in. */
  public static List<LineChart> latencyByRate(
      List<Capacity> capacities, Function<String, Key> key) {
    List<LineChart> charts = new ArrayList<>();
    for (List<Capacity> same :
        capacities.stream()
            .collect(
                Groups.by(each -> List.of(each.scenarioKey(), each.slo(), each.instanceClass())))
            .values()) {
      Capacity first = same.getFirst();
      first
          .slo()
          .limits()
          .forEach(
              (name, limit) -> {
                Metric metric = Words.parse(Metric.class, name).orElseThrow();
                List<LineChart.Line> lines =
                    same.stream()
                        .map(
                            each ->
                                new LineChart.Line(
                                    key.apply(each.variant()),
                                    LineChart.Style.MEASURED,
                                    points(each, metric)))
                        .toList();
                charts.add(
                    new LineChart(
                        "Latency by rate: "
                            + first.scenarioKey().title()
                            + " on "
                            + first.instanceClass()
                            + (first.emulated() == null ? "" : " (emulated)"),
                        Axis.fromZero(
                            "transactions a second asked for; dashed: capacity; hollow: did not qualify",
                            LineChart.pointsOf(lines).mapToDouble(LineChart.Point::x)),
                        Axis.logarithmic(
                            Figures.unit(metric),
                            DoubleStream.concat(
                                DoubleStream.of(limit),
                                LineChart.pointsOf(lines).mapToDouble(LineChart.Point::y))),
                        lines,
                        Stream.concat(
                                Stream.of(
                                    new LineChart.Rule(
                                        true, limit, "slo: " + Figures.value(metric, limit))),
                                same.stream()
                                    .filter(each -> each.capacityTps() != null)
                                    .map(
                                        each ->
                                            new LineChart.Rule(
                                                false,
                                                requireNonNull(each.capacityTps()),
                                                each.variant())))
                            .toList()));
              });
    }
    return charts;
  }

  public Outline outline() {
    return CapacityOutline.of(report, Outline.Medium.PAGE, this);
  }

  @Override
  public List<? extends Block> at(Place place) {
    List<String> variants = measurements.stream().map(Capacity::variant).distinct().toList();
    return switch (place) {
      case LATENCY_BY_RATE ->
          latencyByRate(measurements, variant -> Key.numbered(variant, variants.indexOf(variant)));
      case HEADROOM -> headroom().stream().toList();
      case COST -> cost().stream().toList();
      case SPEEDUP_BY_LATENCY, THROUGHPUT_BY_CLIENTS -> List.of();
    };
  }

  /** Draws the headroom of the services most at risk, on the instances that they have today. */
  private Optional<LineChart> headroom() {
    List<LineChart.Line> lines = new ArrayList<>();
    for (CapacityReport.Service service : report.services()) {
      CapacityReport.Option now = service.current();
      Double used = now.utilization();
      if (used != null && lines.size() < MOST_SERVICES) {
        lines.add(
            new LineChart.Line(
                Key.numbered(service.service(), lines.size()),
                LineChart.Style.COMPUTED,
                IntStream.rangeClosed(0, Math.max(1, report.horizonMonths()))
                    .mapToObj(
                        month ->
                            LineChart.Point.at(
                                month, 100 * used * Math.pow(1 + now.growthPerMonth(), month), ""))
                    .toList()));
      }
    }
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new LineChart(
                "Headroom over time, on today's instances",
                Axis.fromZero(
                    "months from now", DoubleStream.of(Math.max(1, report.horizonMonths()))),
                Axis.fromZero(
                    "percent of capacity used",
                    DoubleStream.concat(
                        DoubleStream.of(100),
                        LineChart.pointsOf(lines)
                            .mapToDouble(point -> Math.min(MOST_PERCENT_DRAWN, point.y())))),
                lines,
                List.of(
                    new LineChart.Rule(
                        true,
                        100 * report.maxUtilization(),
                        "limit: " + Figures.percent(report.maxUtilization())))));
  }

  private Optional<RowChart> cost() {
    Key today = new Key("today", "w0");
    Key growth = new Key("more by the horizon", "w1");
    List<RowChart.Row> rows = new ArrayList<>();
    for (CapacityReport.Service service : report.services()) {
      Double now = service.current().monthlyCost();
      if (now != null && rows.size() < MOST_COSTS) {
        double later = requireNonNullElse(service.current().horizonMonthlyCost(), now);
        Double best = service.best() == null ? null : service.best().monthlyCost();
        rows.add(
            new RowChart.Row(
                Key.plain(service.service()),
                List.of(
                    new RowChart.Span(0, now, today.colour(), false, CapacityWording.money(now)),
                    new RowChart.Span(
                        now, later, growth.colour(), false, CapacityWording.money(later))),
                best == null
                    ? List.of()
                    : List.of(new RowChart.Dot(best, false, "the best option")),
                CapacityWording.cost(now, later)
                    + (best == null ? "" : "\nat best " + CapacityWording.money(best))));
      }
    }
    Axis axis =
        Axis.fromZero(
            report.currency() + " a month; dot: the best option",
            rows.stream().mapToDouble(row -> row.spans().getLast().to()));
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(new RowChart("Cost", axis, null, rows, List.of(today, growth)));
  }

  private static List<LineChart.Point> points(Capacity capacity, Metric metric) {
    return capacity.rates().stream()
        .flatMap(
            rate ->
                rate.metrics().get(metric).stream()
                    .map(
                        millis ->
                            new LineChart.Point(
                                rate.rate(),
                                millis,
                                !rate.qualified(),
                                "%s at %s: %s"
                                    .formatted(
                                        capacity.variant(),
                                        Figures.value(Metric.TPS, rate.rate()),
                                        Figures.value(metric, millis)),
                                null)))
        .toList();
  }
}
