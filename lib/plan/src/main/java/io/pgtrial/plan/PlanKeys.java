package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.INCIDENTAL;
import static io.pgtrial.document.Key.Trait.INHERITED;
import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.FRACTION;
import static io.pgtrial.document.ValueType.POSITIVE_DURATION;
import static io.pgtrial.document.ValueType.TEXTS;
import static io.pgtrial.document.ValueType.choice;
import static io.pgtrial.document.ValueType.wholeNumber;

import io.pgtrial.api.run.GateKind;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.ValueType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys at the top of a plan. A key that its workloads, variants or gates inherit is declared
 * with theirs.
 */
final class PlanKeys {
  static final Keys ALL =
      new Keys()
          .with(
              Stream.of(WorkloadKeys.COMMON, VariantKeys.ALL, GateKeys.ALL)
                  .flatMap(keys -> keys.all().stream())
                  .filter(key -> key.is(INHERITED))
                  .toList());

  static final Key<String> NAME =
      ALL.add(
          "name", ValueType.NAME, "Runs of the same name form a history.", REQUIRED, INCIDENTAL);
  static final Key<Object> PARAMS =
      ALL.add(
          Params.KEY,
          new ValueType<>(_ -> Optional.empty(), Map.of("type", "object")),
          "Values for ${name} elsewhere in the plan. --param overrides them.");
  static final Key<Map<String, String>> LABELS =
      ALL.add("labels", TEXTS, "Stored with the run, for finding it later.", INCIDENTAL);
  static final Key<Map<String, String>> HOSTS =
      ALL.add(
          "hosts", TEXTS, "Labels that the agent must have. Default: any one agent.", INCIDENTAL);
  static final Key<String> EACH =
      ALL.add(
          "each",
          ValueType.NAME.map(
              label -> label.equalsIgnoreCase(Plan.EACH_HOST) ? Plan.EACH_HOST : label),
          "A label: the whole plan runs once for each of its values. `host` means on every host.",
          INCIDENTAL);
  static final Key<Long> SEED =
      ALL.add(
          "seed",
          wholeNumber(Long.MIN_VALUE, Long.MAX_VALUE),
          "Fixes the order of trials and the scripts' random values. Default: random, and recorded.",
          INCIDENTAL);
  static final Key<Double> MARGIN =
      ALL.add(
          Key.of(
                  "margin",
                  FRACTION,
                  "A difference shown to be smaller than this is `equivalent`.",
                  INCIDENTAL)
              .orElse("5%"));
  static final Key<Duration> TIMEOUT =
      ALL.add("timeout", POSITIVE_DURATION, "For the whole run, queue time included.", INCIDENTAL);
  static final Key<Eviction> EVICT =
      ALL.add(
          Key.of(
                  "evict",
                  choice(List.of(Eviction.values())),
                  "How cold trials empty the page cache.")
              .orElse("files"));
  static final Key<List<Given>> VARIANTS =
      ALL.add(
          "variants",
          VariantKeys.ALL
              .type()
              .where("oneOf", Keys.each(Stream.of(VariantKeys.POSTGRES, VariantKeys.TARGET)))
              .list()
              .readLater(),
          "The servers to compare.",
          REQUIRED);
  static final Key<String> BASELINE =
      ALL.add(
          "baseline",
          ValueType.NAME,
          "The variant that the others are compared with. Default: the first.",
          INCIDENTAL);
  static final Key<List<Given>> WORKLOADS =
      ALL.add(
          "workloads",
          WorkloadReader.ANY_KEYS.type().where("required", List.of("type")).list().readLater(),
          "What the servers are to do.",
          REQUIRED);
  static final Key<List<Given>> GATES =
      ALL.add(
          "gates",
          GateKeys.ALL
              .type()
              .where("if", true)
              .where("then", Map.of("anyOf", Keys.each(Stream.of(GateKind.values()))))
              .list()
              .readLater(),
          "Limits that decide the run's outcome.");
  static final Key<OnInconclusive> ON_INCONCLUSIVE =
      ALL.add(
          Key.of(
                  "on_inconclusive",
                  choice(List.of(OnInconclusive.values())),
                  "What an inconclusive gate means for the run.",
                  INCIDENTAL)
              .orElse("fail"));
  static final Key<List<Notify>> NOTIFY =
      ALL.add(
          "notify",
          Notify.TYPE.list().atMost(20, "a plan notifies at most %s channels"),
          "The channels to tell when the run ends.",
          INCIDENTAL);

  private PlanKeys() {}

  /** Returns the JSON Schema of a plan, which {@code api-spec/plan.schema.json} is a copy of. */
  static Map<String, Object> schema() {
    return ALL.type()
        .where("$schema", "https://json-schema.org/draft/2020-12/schema")
        .where("title", "pgtrial plan")
        .where(
            "description",
            "An experiment on PostgreSQL. This schema checks its shape; `pgtrial validate` also checks names, ranges and scripts.")
        .schema();
  }
}
