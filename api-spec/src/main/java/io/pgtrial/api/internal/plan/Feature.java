package io.pgtrial.api.internal.plan;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;
import io.pgtrial.api.plan.DatabaseLocale;
import io.pgtrial.api.plan.Gate;
import io.pgtrial.api.plan.Machine;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Transport;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.api.plan.WorkloadType;
import io.pgtrial.api.script.SqlScanner;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Something that a plan can ask for and that the agents of 0.1.0 lack. An agent reports every
 * feature that it was built with, and the service gives a plan only to one that has those it needs.
 * A new plan key or value gets a constant here.
 */
public enum Feature {
  CPU_THROTTLING(
      "a gate on cpu_throttled_ms",
      plan -> plan.gates().stream().anyMatch(gate -> gate.metric() == Metric.CPU_THROTTLED_MS)),
  INTERLEAVE(
      "the key interleave",
      plan -> plan.scenarios().stream().anyMatch(scenario -> scenario.interleave() != null)),
  WORKLOAD_ROUNDS(
      "a workload's own rounds",
      plan -> plan.scenarios().stream().anyMatch(scenario -> scenario.rounds() != null)),
  DATABASE(
      "the keys database, extensions or role",
      plan -> plan.scenarios().stream().anyMatch(Feature::shapesItsDatabase)),
  POSTGRESQL_CONF(
      "the key postgresql_conf",
      plan -> plan.variants().stream().anyMatch(variant -> !variant.conf().isEmpty())),
  PSQL_SETUP("a setup with backslash commands or the rows of a COPY", Feature::hasPsqlSetup),
  STATEMENTS(
      "a queries workload, or a gate on statements or answers",
      plan ->
          plan.scenarios().stream().anyMatch(scenario -> scenario.type() == WorkloadType.QUERIES)
              || plan.gates().stream()
                  .anyMatch(gate -> gate.statement() != null || gate.kind() == Gate.Kind.ANSWERS)),
  DURING(
      "the key during, or a gate on its metrics",
      plan ->
          plan.variants().stream().anyMatch(variant -> variant.during() != null)
              || plan.gates().stream()
                  .anyMatch(gate -> gate.metric().compareTo(Metric.LONGEST_STALL_MS) >= 0)),
  EMULATION(
      "the keys disk, cpus or memory",
      plan ->
          plan.scenarios().stream().anyMatch(scenario -> scenario.disk() != null)
              || plan.variants().stream()
                  .anyMatch(variant -> !variant.machine().equals(Machine.HOST))),
  TRANSPORT(
      "transport: unix",
      plan ->
          plan.scenarios().stream().anyMatch(scenario -> scenario.transport() == Transport.UNIX)),
  STANDARD_WORKLOADS(
      "an order-entry or analytics workload",
      plan ->
          plan.scenarios().stream().anyMatch(scenario -> scenario.dataset().generated() != null)),
  HISTORY_GATES(
      "a gate against history",
      plan -> plan.gates().stream().anyMatch(gate -> gate.against() != null)),
  NOTIFY("the key notify", plan -> !plan.notifications().isEmpty());

  private final String use;

  // Error Prone wants enums to be immutable, and these lambdas hold no state.
  @SuppressWarnings("ImmutableEnumChecker")
  private final Predicate<Plan> isNeededBy;

  Feature(String use, Predicate<Plan> isNeededBy) {
    this.use = use;
    this.isNeededBy = isNeededBy;
  }

  /** The names that this release's agents report. */
  public static List<String> allNames() {
    return Stream.of(values()).map(Feature::toString).toList();
  }

  public static List<Feature> neededBy(Plan plan) {
    return Stream.of(values()).filter(feature -> feature.isNeededBy.test(plan)).toList();
  }

  /** Names the part of a plan that needs the feature, for a message. */
  public String use() {
    return use;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }

  private static boolean shapesItsDatabase(Scenario scenario) {
    return scenario.role() != null
        || !scenario.dataset().extensions().isEmpty()
        || !scenario.dataset().database().equals(DatabaseLocale.UNSTATED);
  }

  private static boolean hasPsqlSetup(Plan plan) {
    return Stream.concat(
            plan.scenarios().stream().map(scenario -> scenario.dataset().setup()),
            plan.variants().stream().map(Variant::setup))
        .flatMap(List::stream)
        .anyMatch(item -> item.startsWith("\\") || SqlScanner.readsRows(item));
  }
}
