package io.pgtrial.service.capacity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Scalability;
import io.pgtrial.service.results.Series;
import io.pgtrial.service.warehouse.RunRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What ended runs showed of their hosts' capacity and scalability. */
@Repository
public class Capacities {
  private static final String CLASS_LABEL = "instance_class";

  /** A variant on a host, in the scenarios that differ in one swept key only. */
  private record Family(String host, String workload, String scenario, String variant) {}

  private final RunRows<Capacity> capacities;
  private final RunRows<Scalability> fits;

  Capacities(JdbcClient jdbc) {
    this.capacities = new RunRows<>(jdbc, "warehouse.capacities", Capacity.class);
    this.fits = new RunRows<>(jdbc, "warehouse.scalability", Scalability.class);
  }

  /** For a run that has tried every trial: one that was cut short may lack its higher rates. */
  public void store(
      UUID run, Plan plan, List<Series> series, List<Result> results, Map<String, Host> hosts) {
    List<Capacity> found = new ArrayList<>();
    families(
            series,
            "rate",
            each -> !each.trials().isEmpty() && each.trials().getFirst().rate() != null)
        .forEach(
            (family, rates) -> {
              Scenario scenario =
                  plan.scenarios().stream()
                      .filter(each -> each.workload().equals(family.workload()))
                      .findFirst()
                      .orElseThrow();
              if (scenario.slo() != null
                  && rates.stream().flatMap(RateCurve::judged).findAny().isPresent()) {
                Map<String, Result> merged =
                    results.stream()
                        .filter(
                            each ->
                                List.of(each.host(), each.workload(), each.variant())
                                    .equals(
                                        List.of(
                                            family.host(), family.workload(), family.variant())))
                        .collect(toMap(Result::scenario, each -> each));
                found.add(
                    new RateCurve(scenario.slo(), scenario.searchesRate(), rates, merged)
                        .capacity(
                            family.scenario(),
                            evidence ->
                                instanceClass(
                                    plan, requireNonNull(hosts.get(family.host())), evidence)));
              }
            });
    capacities.store(run, found);

    List<Scalability> fitted = new ArrayList<>();
    families(
            series,
            "clients",
            each ->
                !each.valid().isEmpty()
                    && each.valid().stream()
                        .allMatch(
                            trial -> trial.rate() == null && Series.value(trial, Metric.TPS) > 0))
        .forEach(
            (family, sweep) -> {
              if (sweep.stream().map(each -> each.trials().getFirst().clients()).distinct().count()
                  >= ScalabilityLaw.LEAST_COUNTS) {
                ScalabilityLaw.fit(family.scenario(), sweep).ifPresent(fitted::add);
              }
            });
    fits.store(run, fitted);
  }

  public List<Capacity> of(UUID run) {
    return capacities.of(run);
  }

  public List<Scalability> scalabilityOf(UUID run) {
    return fits.of(run);
  }

  private static Map<Family, List<Series>> families(
      List<Series> series, String sweptKey, Predicate<Series> wanted) {
    return series.stream()
        .filter(wanted)
        .collect(
            groupingBy(
                each ->
                    new Family(
                        each.host(),
                        each.workload(),
                        Scenario.without(each.scenario(), sweptKey),
                        each.variant()),
                LinkedHashMap::new,
                toList()));
  }

  /** The host's label says nothing of a server that the agent only connects to. */
  private static String instanceClass(Plan plan, Host host, Evidence evidence) {
    String source = requireNonNullElse(evidence.source(), "");
    boolean elsewhere = source.startsWith(Evidence.TARGET) && evidence.datasetBytes() == null;
    String unlabelled =
        plan.labels()
            .getOrDefault(
                CLASS_LABEL, elsewhere ? source.substring(Evidence.TARGET.length()) : host.name());
    return elsewhere ? unlabelled : host.labels().getOrDefault(CLASS_LABEL, unlabelled);
  }
}
