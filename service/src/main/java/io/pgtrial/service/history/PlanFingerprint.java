package io.pgtrial.service.history;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Cache;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Eviction;
import io.pgtrial.plan.Interleave;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Query;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Script;
import io.pgtrial.plan.SetupSessions;
import io.pgtrial.plan.StopCondition;
import io.pgtrial.plan.Transport;
import io.pgtrial.plan.Variant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A hash of everything in a plan that shapes one variant's results in one scenario. History blames
 * a step on the plan when the fingerprints on its two sides differ, and a gate is judged only
 * against points with its own fingerprint. After the hash comes the major version that the plan
 * asks for, which matters to a gate but is a cause of its own in history.
 *
 * <p>Each part is named here, so the shape of the plan's records has no effect on the hash. An
 * absent part is left out, so a new plan key that is unused changes no fingerprint. Any other
 * change to the parts needs a new {@link #VERSION}: {@link HistoryWriter} then takes the stored
 * fingerprints again from their runs' plans.
 */
final class PlanFingerprint {
  /** Every fingerprint begins with this version. Those of 0.1.0 have none. */
  static final String VERSION = "3:";

  private final Map<String, Object> parts = new TreeMap<>();

  private PlanFingerprint() {}

  static String of(Plan plan, String workload, String scenarioName, String variantName) {
    Scenario scenario =
        plan.scenarios().stream()
            .filter(each -> each.workload().equals(workload) && each.name().equals(scenarioName))
            .findFirst()
            .orElseThrow();
    Variant variant = plan.variant(variantName);
    PlanFingerprint fingerprint = new PlanFingerprint();
    fingerprint.addProcedure(scenario, plan.evict());
    fingerprint.addJob(scenario.job());
    fingerprint.addDataset(scenario.dataset().on(variant));
    fingerprint.addVariant(variant.in(scenario), plan.baseline());
    return VERSION
        + Secrets.sha256(Json.write(fingerprint.parts)).substring(0, 16)
        + " "
        + variant.server().replaceFirst("^(\\d+)\\.\\d+$", "$1");
  }

  /** Whether two fingerprints show a change. Those of different versions say nothing. */
  static boolean differ(String one, String other) {
    return one.startsWith(VERSION) == other.startsWith(VERSION) && !hash(one).equals(hash(other));
  }

  private static String hash(String fingerprint) {
    return fingerprint.split(" ", 2)[0];
  }

  private void addProcedure(Scenario scenario, Eviction evict) {
    add("cache", scenario.cache());
    add("evict", scenario.cache() == Cache.COLD ? evict : null);
    add("warmup", scenario.warmup());
    add("executions", scenario.executions());
    add("role", scenario.role());
    add("transport", scenario.transport() == Transport.TCP ? null : scenario.transport());
    add("slice", scenario.interleave() instanceof Interleave.Fixed(Duration slice) ? slice : null);
  }

  private void addJob(Job job) {
    add("clients", job.clients());
    add("rate", job.rate());
    switch (job.stop()) {
      case StopCondition.After(Duration duration) -> add("duration", duration);
      case StopCondition.Transactions(long eachClient) -> add("transactions", eachClient);
      case StopCondition.Once _ -> {}
    }
    switch (job) {
      case Job.Load(int scale) -> add("load", scale);
      case Job.Queries queries -> {
        addAll("query", queries.queries().stream().map(Query::text).toList());
        addAll("values", queries.queries().stream().map(Query::values).toList());
        addAll("weight", queries.queries().stream().map(Query::weight).toList());
        add("statement_timeout", queries.statementTimeout());
      }
      case Job.Scripted scripted -> {
        add("protocol", scripted.protocol());
        add("max_tries", scripted.maxTries());
        add("latency_limit", scripted.latencyLimit());
        addAll("script", scripted.scripts().stream().map(Script::text).toList());
        addAll("weight", scripted.scripts().stream().map(Script::weight).toList());
        scripted.variables().forEach((name, value) -> add("variable " + name, value));
      }
    }
  }

  private void addDataset(Dataset dataset) {
    add("dataset", dataset.from());
    add(
        "generated",
        dataset.generated() == null
            ? null
            : dataset.generated().type() + " " + dataset.generated().size());
    add("prepare", dataset.prepare());
    add("reset", dataset.reset());
    add("encoding", dataset.database().encoding());
    add("locale_provider", dataset.database().provider());
    add("locale", dataset.database().locale());
    add("lc_collate", dataset.database().lcCollate());
    add("lc_ctype", dataset.database().lcCtype());
    addAll("extensions", dataset.extensions());
    // Plans that the CLI of 0.1.0 sent have no marks between their files.
    addAll("setup", SetupSessions.split(dataset.setup()).stream().flatMap(List::stream).toList());
    addAll("after_prepare", dataset.afterPrepare());
  }

  /** The version of PostgreSQL is left out, since it is a cause of its own. */
  private void addVariant(Variant variant, Variant baseline) {
    add("target", variant.isTarget() ? variant.server() : null);
    add("machine", variant.machine().label().orElse(null));
    if (variant.during() != null) {
      add("during at", variant.during().at());
      addAll("during", variant.during().statements());
    }
    variant.conf().forEach((name, value) -> add("postgresql_conf " + name, value));
    variant.settings().forEach((name, value) -> add("setting " + name, value));
    variant
        .match()
        .forEach(name -> add("match " + name, baseline.settings().getOrDefault(name, "")));
  }

  private void addAll(String name, List<?> values) {
    if (!values.isEmpty()) {
      parts.put(name, values);
    }
  }

  private void add(String name, @Nullable Object value) {
    if (value != null) {
      parts.put(name, value.toString());
    }
  }
}
