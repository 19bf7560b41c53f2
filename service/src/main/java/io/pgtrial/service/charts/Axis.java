package io.pgtrial.service.charts;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Maps values to positions from 0 to 100, and chooses round ticks. */
public record Axis(String title, double from, double to, boolean logarithmic, List<Tick> ticks) {
  private static final int MOST_TICKS = 6;

  public record Tick(double value, String label) {}

  /** Creates a linear axis that starts at 0, so that lengths can be compared. */
  public static Axis fromZero(String title, DoubleStream values) {
    return linear(title, DoubleStream.concat(DoubleStream.of(0), values));
  }

  public static Axis linear(String title, DoubleStream values) {
    DoubleSummaryStatistics range = values.filter(Double::isFinite).summaryStatistics();
    double low = range.getCount() == 0 ? 0 : range.getMin();
    double span =
        range.getCount() == 0 || range.getMax() == low
            ? Math.max(1, Math.abs(low))
            : range.getMax() - low;
    double decade = Math.pow(10, Math.floor(Math.log10(span / (MOST_TICKS - 2))));
    double step =
        DoubleStream.of(1, 2, 5, 10)
            .map(factor -> factor * decade)
            .filter(each -> span / each <= MOST_TICKS)
            .findFirst()
            .orElseThrow();
    long first = (long) Math.floor(low / step);
    long last = (long) Math.ceil((low + span) / step - 1e-9);
    List<Tick> ticks =
        LongStream.rangeClosed(first, last).mapToObj(index -> tick(step * (double) index)).toList();
    return new Axis(title, step * (double) first, step * (double) last, false, ticks);
  }

  /**
   * Creates a logarithmic axis, for ratios and for latencies that span decades. The values must be
   * above 0.
   */
  public static Axis logarithmic(String title, DoubleStream values) {
    DoubleSummaryStatistics range =
        values.filter(value -> value > 0 && Double.isFinite(value)).summaryStatistics();
    double low = range.getCount() == 0 ? 1 : range.getMin();
    double high = range.getCount() == 0 ? 1 : range.getMax();
    double padding = Math.max(1.02, Math.pow(high / low, 0.05));
    double from = low / padding;
    double to = high * padding;
    List<Tick> ticks = linear(title, DoubleStream.of(from, to)).ticks();
    if (to / from > 4) {
      List<Integer> factors = to / from > 100 ? List.of(1) : List.of(1, 2, 5);
      int stride = 1 + (int) (Math.log10(to / from) / MOST_TICKS);
      ticks =
          IntStream.rangeClosed((int) Math.floor(Math.log10(from)), (int) Math.ceil(Math.log10(to)))
              .filter(exponent -> exponent % stride == 0)
              .boxed()
              .flatMap(
                  exponent -> factors.stream().map(factor -> tick(factor * Math.pow(10, exponent))))
              .toList();
    }
    ticks = ticks.stream().filter(tick -> tick.value() >= from && tick.value() <= to).toList();
    return new Axis(title, from, to, true, ticks);
  }

  /**
   * Creates an axis whose values are the indexes of the labels. If there are many labels, only some
   * are shown.
   */
  public static Axis ofLabels(String title, List<String> labels, int mostTicks) {
    int stride = Math.ceilDiv(labels.size(), mostTicks);
    List<Tick> ticks =
        IntStream.iterate(stride / 2, index -> index < labels.size(), index -> index + stride)
            .mapToObj(index -> new Tick(index, labels.get(index)))
            .toList();
    return new Axis(title, -0.5, labels.size() - 0.5, false, ticks);
  }

  /** Past either end, a value is drawn at that end. */
  public double position(double value) {
    double share =
        logarithmic
            ? Math.log(Math.max(value, from) / from) / Math.log(to / from)
            : (value - from) / (to - from);
    return Math.round(10_000 * Math.clamp(share, 0, 1)) / 100.0;
  }

  /** Returns a value's distance from the left edge, as an SVG attribute. */
  public String x(double value) {
    return position(value) + "%";
  }

  /** Returns a value's distance from the top edge, as an SVG attribute. */
  public String y(double value) {
    return (float) (100 - position(value)) + "%";
  }

  public String width(double start, double end) {
    return (float) (position(end) - position(start)) + "%";
  }

  private static Tick tick(double value) {
    BigDecimal round = new BigDecimal(value, new MathContext(6)).stripTrailingZeros();
    if (Math.abs(value) >= 10_000 && Math.round(value) % 100 == 0) {
      boolean millions = Math.abs(value) >= 1e6;
      String scaled = round.movePointLeft(millions ? 6 : 3).toPlainString();
      return new Tick(value, scaled + (millions ? "M" : "k"));
    }
    return new Tick(value, round.toPlainString());
  }
}
