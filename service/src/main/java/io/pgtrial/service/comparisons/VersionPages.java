package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.Groups;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.report.Figures;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.RowChart;
import io.pgtrial.service.html.Html;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** 17 against 18, over every run in the warehouse. */
@RestController
class VersionPages {
  private static final int LATEST = 2000;
  private static final List<String> METHODS = List.of("sync", "worker", "io_uring");

  /** A comparison, turned so that 17 is its baseline. */
  private record Found(
      String workload,
      String scenario,
      boolean emulated,
      String storage,
      String ioMethod,
      String host,
      String runName,
      double speedup,
      String verdict) {}

  private final JdbcClient jdbc;

  VersionPages(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @GetMapping("/versions")
  ResponseEntity<String> page() {
    List<Found> found =
        jdbc.sql(
                """
                SELECT workload, scenario, emulated IS NOT NULL AS emulated, coalesce('emulated ' || emulated, host_labels ->> 'storage', 'unlabelled storage') AS storage, host, run_name,
                       CASE WHEN turned THEN baseline_io_method ELSE variant_io_method END AS io_method,
                       CASE WHEN turned THEN 1 / speedup ELSE speedup END AS speedup,
                       CASE WHEN turned AND verdict = 'better' THEN 'worse'
                            WHEN turned AND verdict = 'worse' THEN 'better' ELSE verdict END AS verdict
                FROM warehouse.version_comparison, LATERAL (SELECT baseline_pg_major = 18) AS direction (turned)
                WHERE (baseline_pg_major, variant_pg_major) IN ((17, 18), (18, 17)) AND speedup IS NOT NULL AND emulated IS NOT DISTINCT FROM baseline_emulated
                ORDER BY ended_at DESC LIMIT ?
                """)
            .param(LATEST)
            .query(DataClassRowMapper.newInstance(Found.class))
            .list();
    List<RowChart> charts = new ArrayList<>();
    found.stream()
        .collect(
            groupingBy(
                each ->
                    Scenario.title(each.workload(), Scenario.without(each.scenario(), "disk"))
                        + (each.emulated() ? ", on emulated hardware" : ""),
                TreeMap::new,
                toList()))
        .forEach((workload, comparisons) -> charts.add(chart(workload, comparisons)));
    return Html.page("versions", "17 against 18", charts);
  }

  private static RowChart chart(String workload, List<Found> comparisons) {
    List<RowChart.Row> rows =
        comparisons.stream()
            .sorted(
                comparing(Found::storage).thenComparing(each -> METHODS.indexOf(each.ioMethod())))
            .collect(Groups.by(each -> List.of(each.storage(), each.ioMethod())))
            .values()
            .stream()
            .map(VersionPages::row)
            .toList();
    Axis axis =
        Axis.logarithmic(
            "times as good on 18 as on 17",
            DoubleStream.concat(
                DoubleStream.of(0.9, 1.1), comparisons.stream().mapToDouble(Found::speedup)));
    return new RowChart(workload, axis, new RowChart.Band(1, 1, 1), rows, List.of());
  }

  private static RowChart.Row row(List<Found> same) {
    Found first = same.getFirst();
    double mean = StatUtils.geometricMean(same.stream().mapToDouble(Found::speedup).toArray());
    Stream<RowChart.Dot> each =
        same.stream()
            .map(
                one ->
                    new RowChart.Dot(
                        one.speedup(),
                        true,
                        "%s on %s: %sx, %s"
                            .formatted(
                                one.runName(),
                                one.host(),
                                Figures.ratio(one.speedup()),
                                one.verdict())));
    String verdicts =
        same.stream()
            .collect(groupingBy(Found::verdict, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(joining(", "));
    return new RowChart.Row(
        Key.numbered(
            first.ioMethod() + " on " + first.storage(), 1 + METHODS.indexOf(first.ioMethod())),
        List.of(),
        Stream.concat(each, Stream.of(new RowChart.Dot(mean, false, "the geometric mean")))
            .toList(),
        Figures.ratio(mean) + "x\n" + verdicts);
  }
}
