package io.pgtrial.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Scalability;
import io.pgtrial.api.run.Slo;
import io.pgtrial.report.Block.Row;
import io.pgtrial.report.Block.Table;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts the capacities and the scalability that one run measured into words. */
public final class RunCapacityWording {
  private RunCapacityWording() {}

  static Table measured(List<Capacity> capacities) {
    boolean manyHosts = OfVariant.spanHosts(capacities);
    return Table.of(
        List.of("workload", "variant", "capacity", "over the rounds", "slo"),
        capacities,
        each ->
            Row.of(
                each.scenarioKey().title(manyHosts),
                onHardware(each.variant(), each.emulated()),
                capacity(each),
                spread(each),
                slo(each.slo())));
  }

  private static String capacity(Capacity measured) {
    if (measured.capacityTps() != null) {
      return tps(measured.capacityTps(), measured.atLeast())
          + timesTheLog(measured.speeds().speed());
    }
    return measured.notEstablished() == null
        ? "no " + (measured.isOfReplay() ? "speed" : "rate") + " met the slo"
        : "not established";
  }

  private static String spread(Capacity capacity) {
    if (capacity.notEstablished() != null) {
      return "-";
    }
    if (capacity.rounds() == 1) {
      return "one round only";
    }
    Capacity.Speeds speeds = capacity.speeds();
    return speeds.lowSpeed() == null || speeds.highSpeed() == null
        ? Figures.number(capacity.lowTps()) + " to " + Figures.number(capacity.highTps())
        : LoadWording.speed(speeds.lowSpeed())
            + "x to "
            + LoadWording.speed(speeds.highSpeed())
            + "x";
  }

  private static String slo(Slo slo) {
    return slo.limits().entrySet().stream()
        .map(limit -> limit.getKey() + " <= " + Figures.number(limit.getValue()))
        .collect(joining(", "));
  }

  public static Table scalability(List<Scalability> fits) {
    boolean manyHosts = OfVariant.spanHosts(fits);
    return Table.of(
        List.of("workload", "variant", "contention", "coherency", "peak", "fit"),
        fits,
        each ->
            Row.of(
                each.scenarioKey().title(manyHosts),
                onHardware(each.variant(), each.emulated()),
                Figures.number(each.contention()),
                Figures.number(each.coherency()),
                each.peakTps() == null
                    ? "none predicted"
                    : tps(each.peakTps(), false)
                        + " at "
                        + Figures.count(requireNonNullElse(each.peakClients(), 0), "client")
                        + (each.peakExtrapolated() ? " (extrapolated)" : ""),
                quality(each)));
  }

  private static String quality(Scalability fit) {
    if (fit.points().stream().filter(point -> point.measuredTps() != null).count() <= 3) {
      return "unknown: it needs a fourth count of clients";
    }
    return String.format(
        Locale.ROOT,
        "%sR2 %.2f, off by up to %s",
        fit.rSquared() < 0.9 || fit.worstError() > 0.1 ? "poor: " : "",
        fit.rSquared(),
        Figures.share(fit.worstError()));
  }

  private static String onHardware(String variant, @Nullable String emulated) {
    return emulated == null ? variant : variant + ", emulating " + emulated;
  }

  static String timesTheLog(@Nullable Double speed) {
    return speed == null ? "" : " (" + LoadWording.speed(speed) + "x the log)";
  }

  static String tps(double tps, boolean atLeast) {
    return (atLeast ? "at least " : "") + Figures.value(Metric.TPS, tps);
  }
}
