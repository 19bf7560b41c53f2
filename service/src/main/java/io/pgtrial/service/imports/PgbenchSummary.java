package io.pgtrial.service.imports;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.report.Figures;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hipparchus.util.ArithmeticUtils;
import org.jspecify.annotations.Nullable;

/** The lines of one summary, from "transaction type" to the tps. */
final class PgbenchSummary {
  private static final String NUMBER = "(\\d{1,12}(?:[.,]\\d{1,9})?)";
  private static final String COUNT = "(\\d{1,15})(?![\\d.,])";
  private static final double MAX_FAILURES = 0.01;
  private static final Pattern PARTITIONING = Pattern.compile("partition(?: method|s): (\\w{1,9})");

  /**
   * A run that fell behind its schedule by more than this share of its length did not reach its
   * rate.
   */
  private static final double MAX_LAG_SHARE = 0.05;

  private static final Map<String, String> BUILT_IN =
      Map.of("tpc-b", "tpcb", "simple update", "simple-update", "select only", "select-only");

  /** What pgbench, or the shell, printed before a summary. */
  static final class Preamble {
    @Nullable String serverVersion;
    @Nullable Double rate;
    boolean aborted;
  }

  private enum Figure {
    SCALE("scaling factor: " + COUNT),
    PROTOCOL("query mode: (simple|extended|prepared)"),
    CLIENTS("number of clients: ([1-9]\\d{0,5})\\b"),
    PROCESSED("actually processed: " + COUNT),
    INTENDED("actually processed: \\d+/" + COUNT),
    FAILED("number of failed transactions: " + COUNT),
    RETRIED("number of transactions retried: " + COUNT),
    SKIPPED("number of transactions skipped: " + COUNT),
    LATE("latency limit: " + COUNT),
    LATENCY("latency average ?[=:] " + NUMBER + " ms"),
    LAG("schedule lag: avg " + NUMBER),
    MAX_LAG("schedule lag: avg \\S+ \\(max " + NUMBER),
    /** pgbench 13 and earlier print this line before the tps that excludes connecting. */
    TPS_WITH_CONNECTING("tps = " + NUMBER + " \\(including connections"),
    TPS("tps = " + NUMBER + " \\((?:excluding connections|without initial)"),
    TPS_RECONNECTING("tps = " + NUMBER + " \\(including reconnection");

    private final Pattern pattern;

    Figure(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }
  }

  private record WeightedScript(String printed, int weight) {}

  final int line;
  private final String type;
  private final Preamble preamble;
  private final Map<Figure, String> figures = new EnumMap<>(Figure.class);
  private final List<WeightedScript> scripts = new ArrayList<>();
  private final List<String> partitions = new ArrayList<>();
  private boolean interleaved;

  PgbenchSummary(int line, String type, Preamble preamble) {
    this.line = line;
    this.type = type;
    this.preamble = preamble;
  }

  /**
   * Reads one line. Lines after the tps are ignored, since they give each script's figures in the
   * same words.
   */
  void read(String text) {
    if (tps().isEmpty()) {
      PARTITIONING.matcher(text).results().forEach(found -> partitions.add(found.group(1)));
      for (Figure figure : Figure.values()) {
        Matcher found = figure.pattern.matcher(text);
        if (found.find()) {
          interleaved |= figures.put(figure, found.group(1).replace(',', '.')) != null;
        }
      }
    }
  }

  void addScript(String name) {
    scripts.add(new WeightedScript(name, 1));
  }

  void weighLastScript(int weight) {
    if (!scripts.isEmpty()) {
      scripts.add(new WeightedScript(scripts.removeLast().printed(), weight));
    }
  }

  void markAborted() {
    preamble.aborted = true;
  }

  /** Says why the summary cannot become a trial, if that is so. */
  Optional<String> damage() {
    if (interleaved) {
      return Optional.of("its lines are mixed with another's");
    }
    if (tps().isEmpty()) {
      return Optional.of("it has no final tps; it may have been cut short");
    }
    return figures.containsKey(Figure.CLIENTS) && figures.containsKey(Figure.PROCESSED)
        ? Optional.empty()
        : Optional.of("it lacks its number of clients or of transactions");
  }

  PgbenchRun toRun() {
    double tps = tps().orElseThrow();
    long processed = count(Figure.PROCESSED).orElseThrow();
    int clients = count(Figure.CLIENTS).orElseThrow().intValue();
    Double rate = isThrottled() ? rate(processed, tps) : null;
    Metrics metrics =
        Metrics.NONE
            .with(Metric.TPS, tps)
            .with(Metric.TRANSACTIONS, processed)
            .with(
                Metric.ELAPSED_MS,
                Optional.of(1000 * (double) processed / tps).filter(Double::isFinite))
            .with(Metric.FAILED_TRANSACTIONS, count(Figure.FAILED))
            .with(Metric.RETRIED_TRANSACTIONS, count(Figure.RETRIED))
            .with(Metric.SKIPPED_TRANSACTIONS, count(Figure.SKIPPED))
            .with(Metric.LATE_TRANSACTIONS, count(Figure.LATE))
            .with(Metric.LATENCY_MEAN_MS, number(Figure.LATENCY).filter(millis -> millis > 0))
            .with(Metric.SCHEDULE_LAG_MEAN_MS, number(Figure.LAG))
            .with(Metric.SCHEDULE_LAG_MAX_MS, number(Figure.MAX_LAG));
    return new PgbenchRun(
        line,
        workload(),
        scriptsInFull(),
        scenario(clients, rate),
        clients,
        isThrottled(),
        rate,
        preamble.serverVersion,
        metrics,
        whyInvalid(processed, tps),
        type + figures);
  }

  private @Nullable String whyInvalid(long processed, double tps) {
    long failed = count(Figure.FAILED).orElse(0L);
    if (preamble.aborted
        || processed + failed + count(Figure.SKIPPED).orElse(0L)
            < count(Figure.INTENDED).orElse(0L)) {
      return "pgbench was aborted, so its results are incomplete";
    }
    if ((double) failed > MAX_FAILURES * (double) (processed + failed)) {
      return failed + " of " + (processed + failed) + " transactions failed";
    }
    return processed == 0 || tps == 0 ? "no transaction succeeded" : null;
  }

  private boolean isThrottled() {
    return figures.containsKey(Figure.LAG);
  }

  /**
   * Only the command line has the rate. Without it, the tps stands for the rate if pgbench kept to
   * its schedule.
   */
  private @Nullable Double rate(long processed, double tps) {
    if (preamble.rate != null) {
      return preamble.rate;
    }
    boolean keptUp =
        count(Figure.SKIPPED).orElse(0L) == 0
            && number(Figure.LAG).orElseThrow() <= MAX_LAG_SHARE * 1000 * (double) processed / tps;
    return keptUp ? new BigDecimal(tps, new MathContext(2)).doubleValue() : null;
  }

  private List<WeightedScript> mix() {
    return type.equals("multiple scripts") && !scripts.isEmpty()
        ? scripts
        : List.of(new WeightedScript(type, 1));
  }

  private String workload() {
    String name =
        mix().stream()
            .map(script -> scriptName(script.printed()).replaceFirst(".*[/\\\\]", ""))
            .collect(joining("+"));
    return name.isBlank() ? "script" : name.substring(0, Math.min(name.length(), 200));
  }

  /**
   * Names the scripts with their paths and weights. The weights are in lowest terms, since 2:2 is
   * the same mix as 1:1.
   */
  private String scriptsInFull() {
    int common = mix().stream().mapToInt(WeightedScript::weight).reduce(0, ArithmeticUtils::gcd);
    int divisor = Math.max(1, common);
    boolean even = mix().stream().allMatch(script -> script.weight() == divisor);
    return mix().stream()
        .map(script -> scriptName(script.printed()) + (even ? "" : "@" + script.weight() / divisor))
        .collect(joining("+"));
  }

  private static String scriptName(String printed) {
    String lowerCase = printed.toLowerCase(Locale.ROOT).replace("<builtin: ", "");
    return BUILT_IN.entrySet().stream()
        .filter(builtIn -> lowerCase.matches(builtIn.getKey() + "( \\(sort of\\))?>?"))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(printed.replaceFirst("^\\.[/\\\\]", "").replaceAll("\\p{Cc}", " "));
  }

  private String scenario(int clients, @Nullable Double rate) {
    StringJoiner name = new StringJoiner(",").add("clients=" + clients);
    if (figures.containsKey(Figure.TPS_RECONNECTING)) {
      name.add("connect=each");
    }
    if (!partitions.isEmpty()) {
      name.add("partitions=" + String.join("-", partitions));
    }
    Optional.ofNullable(figures.get(Figure.PROTOCOL))
        .filter(mode -> !mode.equals("simple"))
        .ifPresent(mode -> name.add("protocol=" + mode));
    if (isThrottled()) {
      name.add("rate=" + (rate == null ? "unknown" : Figures.plain(rate)));
    }
    count(Figure.SCALE).ifPresent(scale -> name.add("scale=" + scale));
    return name.toString();
  }

  private Optional<Double> tps() {
    return number(Figure.TPS).or(() -> number(Figure.TPS_RECONNECTING));
  }

  private Optional<Double> number(Figure figure) {
    return Optional.ofNullable(figures.get(figure)).map(Double::valueOf);
  }

  private Optional<Long> count(Figure figure) {
    return Optional.ofNullable(figures.get(figure)).map(Long::valueOf);
  }
}
