package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.Groups;
import io.pgtrial.report.Figures;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.RowChart;
import io.pgtrial.service.html.Html;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The page that compares 17 with 18 over every run in the warehouse. */
@RestController
public class VersionPages {
  private static final int LATEST = 2000;
  private static final List<String> METHODS = List.of("sync", "worker", "io_uring");

  /**
   * A variant on 18 against one on 17, whichever was the baseline.
   *
   * @param low absent, like {@code high}, where both were compared with a third
   * @param tuned the settings other than {@code io_method} that the plan gave only one side; empty
   *     if the two are alike
   */
  public record Found(
      UUID runId,
      String runName,
      String host,
      String title,
      String storage,
      String ioMethod,
      boolean emulated,
      double speedup,
      @Nullable Double low,
      @Nullable Double high,
      String verdict,
      String tuned) {
    boolean counts() {
      return tuned.isEmpty();
    }

    public String figures() {
      return Figures.speedup(speedup)
          + (low == null || high == null ? "" : " (" + Figures.interval(low, high) + ")")
          + ", "
          + verdict
          + (counts() ? "" : "; left out of the mean, since the sides differed in " + tuned);
    }
  }

  public record Section(RowChart chart, List<Found> comparisons) {}

  public record Overview(String answer, List<Section> sections) {}

  private final JdbcClient jdbc;

  VersionPages(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @GetMapping("/versions")
  ResponseEntity<String> page() {
    List<Found> found =
        jdbc.sql("SELECT * FROM warehouse.upgrade_comparisons ORDER BY ended_at DESC LIMIT ?")
            .param(LATEST)
            .query(DataClassRowMapper.newInstance(Found.class))
            .list();
    List<Section> sections =
        found.stream()
            .collect(
                groupingBy(
                    each -> each.title() + (each.emulated() ? ", on emulated hardware" : ""),
                    TreeMap::new,
                    toList()))
            .entrySet()
            .stream()
            .map(
                workload ->
                    new Section(chart(workload.getKey(), workload.getValue()), workload.getValue()))
            .toList();
    return Html.page("versions", "17 against 18", new Overview(answer(found), sections));
  }

  private static String answer(List<Found> found) {
    Map<String, Long> verdicts =
        found.stream()
            .filter(each -> each.counts() && !each.emulated())
            .collect(groupingBy(Found::verdict, counting()));
    long all = verdicts.values().stream().mapToLong(Long::longValue).sum();
    long better = verdicts.getOrDefault("better", 0L);
    long worse = verdicts.getOrDefault("worse", 0L);
    long equivalent = verdicts.getOrDefault("equivalent", 0L);
    return all == 0
        ? "No run has compared 17 and 18 on real hardware with the same settings."
        : "Of %s on real hardware, 18 was better than 17 in %s, worse in %s and equivalent in %s; %s had no verdict."
            .formatted(
                Figures.count(all, "comparison"),
                better,
                worse,
                equivalent,
                all - better - worse - equivalent);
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
                DoubleStream.of(0.9, 1.1),
                comparisons.stream()
                    .filter(Found::counts)
                    .flatMapToDouble(
                        each ->
                            DoubleStream.of(
                                each.speedup(),
                                Math.max(each.speedup() / 2, requireNonNullElse(each.low(), 1.0)),
                                Math.min(
                                    2 * each.speedup(), requireNonNullElse(each.high(), 1.0))))));
    return new RowChart(workload, axis, new RowChart.Band(1, 1, 1), rows, List.of());
  }

  /** Makes one row of the chart. Only the latest comparison's interval is drawn. */
  private static RowChart.Row row(List<Found> all) {
    Found first = all.getFirst();
    Key key =
        Key.numbered(
            first.ioMethod() + " on " + first.storage(), 1 + METHODS.indexOf(first.ioMethod()));
    List<Found> alike = all.stream().filter(Found::counts).toList();
    if (alike.isEmpty()) {
      return new RowChart.Row(
          key, List.of(), List.of(), "only runs whose sides differ in settings");
    }
    double mean = StatUtils.geometricMean(alike.stream().mapToDouble(Found::speedup).toArray());
    Stream<RowChart.Dot> each =
        alike.stream()
            .map(
                one ->
                    new RowChart.Dot(
                        one.speedup(),
                        true,
                        "%s on %s: %s".formatted(one.runName(), one.host(), one.figures())));
    String verdicts =
        alike.stream()
            .collect(groupingBy(Found::verdict, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(joining(", "));
    List<RowChart.Span> interval =
        alike.stream()
            .filter(one -> one.low() != null && one.high() != null)
            .limit(1)
            .map(
                one ->
                    new RowChart.Span(
                        requireNonNull(one.low()),
                        requireNonNull(one.high()),
                        key.colour(),
                        true,
                        "the latest: " + one.figures()))
            .toList();
    return new RowChart.Row(
        key,
        interval,
        Stream.concat(each, Stream.of(new RowChart.Dot(mean, false, "the geometric mean")))
            .toList(),
        Figures.ratio(mean) + "x\n" + verdicts);
  }
}
