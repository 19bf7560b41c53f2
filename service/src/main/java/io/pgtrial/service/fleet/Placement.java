package io.pgtrial.service.fleet;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.api.agent.Agent;
import io.pgtrial.api.agent.Host;
import io.pgtrial.plan.Plan;
import io.pgtrial.service.problems.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan is to run.
 *
 * @param requirements for each assignment, what an agent's description of its host must contain
 * @param notes the hosts that {@code each} leaves out
 */
public record Placement(List<Map<String, Object>> requirements, List<String> notes) {
  /**
   * An agent that has been silent this long counts as gone. That is longer than a restart of the
   * agent or of the service takes.
   */
  private static final Duration GONE = Duration.ofMinutes(10);

  private static final int MAX_ASSIGNMENTS = 1000;

  /** Refuses a plan that none of the agents could take. */
  static Placement of(Plan plan, List<Agent> enrolled) {
    List<Agent> agents =
        narrow(enrolled, _ -> true, "no agent is enrolled; start one with pgtrial agent");
    agents =
        narrow(
            agents,
            host -> host.labels().entrySet().containsAll(plan.hosts().entrySet()),
            "no enrolled agent has the labels in hosts: " + plan.hosts());
    agents =
        narrow(
            agents,
            host -> host.targets().containsAll(plan.targets()),
            "no matching agent's config names the targets " + plan.targets());
    agents =
        narrow(
            agents,
            host -> host.datasets().containsAll(plan.datasets()),
            "no matching agent's config names the datasets " + plan.datasets());
    String label = plan.each();
    if (label == null) {
      return new Placement(List.of(requirement(plan, Map.of(), Map.of())), List.of());
    }
    boolean eachHost = label.equals(Plan.EACH_HOST);
    Function<Host, @Nullable String> valueOf =
        host -> eachHost ? host.name() : host.labels().get(label);
    agents =
        narrow(
            agents,
            host -> valueOf.apply(host) != null,
            "no matching agent has the label \"" + label + "\", which each names");

    // A host takes one of a run's assignments, so of its agents only the one seen last counts.
    Collection<Agent> hosts =
        agents.stream()
            .collect(
                toMap(
                    agent -> agent.host().name(),
                    agent -> agent,
                    BinaryOperator.maxBy(comparing(Agent::lastSeenAt))))
            .values();
    Instant latest =
        hosts.stream().map(Agent::lastSeenAt).max(Comparator.naturalOrder()).orElseThrow();
    Map<String, Boolean> available = new TreeMap<>();
    hosts.forEach(
        agent ->
            available.merge(
                requireNonNull(valueOf.apply(agent.host())),
                isAvailable(agent, latest),
                Boolean::logicalOr));
    List<String> values =
        available.keySet().stream()
            .filter(value -> available.getOrDefault(value, false) || !available.containsValue(true))
            .toList();
    if (values.size() > MAX_ASSIGNMENTS) {
      throw Refusal.unprocessable(
          "the key each selects more than " + MAX_ASSIGNMENTS + " hosts; narrow them with hosts");
    }
    Optional<String> tooMany = plan.whyTooManyTrials(values.size());
    if (tooMany.isPresent()) {
      throw Refusal.unprocessable(tooMany.get());
    }
    return new Placement(
        values.stream()
            .map(
                value ->
                    eachHost
                        ? requirement(plan, Map.of("name", value), Map.of())
                        : requirement(plan, Map.of(), Map.of(label, value)))
            .toList(),
        available.keySet().stream()
            .filter(value -> !values.contains(value))
            .map(
                value ->
                    "%s=%s is left out: %s."
                        .formatted(
                            label,
                            value,
                            whyUnavailable(
                                hosts.stream()
                                    .filter(agent -> value.equals(valueOf.apply(agent.host()))))))
            .toList());
  }

  private static String whyUnavailable(Stream<Agent> agents) {
    return agents
        .flatMap(agent -> Stream.ofNullable(agent.upgrade()))
        .findFirst()
        .orElse("its agents were drained, halted or offline when the run was submitted");
  }

  private static boolean isAvailable(Agent agent, Instant latest) {
    return switch (agent.state()) {
      case IDLE, BUSY -> true;
      case DRAINING, DRAINED, HALTED, OUTDATED -> false;
      case OFFLINE -> agent.lastSeenAt().plus(GONE).isAfter(latest);
    };
  }

  private static Map<String, Object> requirement(
      Plan plan, Map<String, String> fields, Map<String, String> moreLabels) {
    Map<String, String> labels = new HashMap<>(plan.hosts());
    labels.putAll(moreLabels);
    Map<String, Object> requirement = new HashMap<>(fields);
    requirement.putAll(
        Map.of("labels", labels, "targets", plan.targets(), "datasets", plan.datasets()));
    return requirement;
  }

  private static List<Agent> narrow(List<Agent> agents, Predicate<Host> wanted, String otherwise) {
    List<Agent> left = agents.stream().filter(agent -> wanted.test(agent.host())).toList();
    if (left.isEmpty()) {
      throw Refusal.unprocessable(otherwise);
    }
    return left;
  }
}
