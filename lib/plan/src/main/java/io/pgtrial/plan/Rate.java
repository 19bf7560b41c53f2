package io.pgtrial.plan;

import static io.pgtrial.document.ValueType.anyOf;
import static io.pgtrial.document.ValueType.number;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Slo;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rate of an open loop.
 *
 * @param tps over all clients; absent in the first trial of a search, which has no limit
 * @param searched whether this is a search for the highest rate that meets the slo
 */
record Rate(@Nullable Double tps, boolean searched) {
  private static final ValueType<Double> TPS = number(0.001, 1_000_000_000);
  private static final List<String> LATENCIES =
      Metric.having(Metric.Trait.LATENCY).stream().map(Metric::toString).toList();
  private static final ValueType<Map<String, Double>> LIMITS =
      number(0.001, Integer.MAX_VALUE).byName();

  static final ValueType<Rate> TYPE = anyOf(Rate::read, Map.of("const", "auto"), TPS.schema());
  static final ValueType<Slo> SLO =
      LIMITS
          .where("minProperties", 1)
          .where("propertyNames", Map.of("enum", LATENCIES))
          .readBy(Rate::readSlo);

  private static Optional<Rate> read(Field field) {
    return field.node() instanceof Node.Scalar rate && rate.text().strip().equalsIgnoreCase("auto")
        ? Optional.of(new Rate(null, true))
        : TPS.read(field).map(tps -> new Rate(tps, false));
  }

  private static Optional<Slo> readSlo(Field field) {
    if (field.expectKeys(LATENCIES) && field.entries().isEmpty()) {
      field.reject("give a limit, such as latency_p99_ms: 20");
    }
    return LIMITS.read(field).map(limits -> new Slo(new TreeMap<>(limits)));
  }
}
