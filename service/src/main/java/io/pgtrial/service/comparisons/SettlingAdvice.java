package io.pgtrial.service.comparisons;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Groups;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.document.Durations;
import io.pgtrial.plan.Interleave;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.WholeTrials;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says how to settle a scenario's inconclusive verdicts, the cheapest way first. */
final class SettlingAdvice {
  /** No wider margin is suggested, since few would call a larger difference equivalent. */
  private static final int WIDEST_MARGIN_PERCENT = 20;

  private SettlingAdvice() {}

  /** Gives the advice. The result is empty unless more evidence could settle some verdict. */
  static Optional<String> of(Plan plan, Scenario scenario, List<Contrast> contrasts) {
    List<Contrast> open = contrasts.stream().filter(each -> each.isOpen(plan.margin())).toList();
    if (open.isEmpty()) {
      return Optional.empty();
    }
    List<Optional<Integer>> needs =
        open.stream().map(each -> each.roundsNeeded(plan.margin())).toList();
    Optional<String> moreRounds =
        needs.contains(Optional.empty())
            ? Optional.empty()
            : needs.stream()
                .flatMap(Optional::stream)
                .max(Integer::compare)
                .map(rounds -> "about %s rounds%s".formatted(rounds, timeOf(rounds, contrasts)));
    String advice =
        interleaving(plan, scenario)
            .map(
                keys ->
                    "give it "
                        + keys
                        + ", which is several times quicker"
                        + moreRounds
                            .map(rounds -> " than whole trials, which need " + rounds)
                            .orElse(""))
            .or(() -> moreRounds.map(rounds -> "run it again with " + rounds))
            .orElse("run it again with more rounds or longer trials");
    return Optional.of(
        advice
            + margin(open)
                .map(
                    percent ->
                        "; or, if "
                            + percent
                            + "% does not matter to you, a plan with that margin would call it equivalent")
                .orElse(""));
  }

  /**
   * Names the keys that would interleave the scenario, unless the plan already has them or it
   * cannot be interleaved.
   */
  private static Optional<String> interleaving(Plan plan, Scenario scenario) {
    if (WholeTrials.whyNeeded(scenario, plan.variantsOf(scenario)).isPresent()) {
      return Optional.empty();
    }
    if (scenario.isOneExecution()) {
      return Optional.of("interleave: auto and executions: 10");
    }
    return Optional.of("interleave: auto")
        .filter(_ -> scenario.interleave() instanceof Interleave.Off);
  }

  /** Estimates how long that many rounds take, from the wall time of the rounds so far. */
  private static String timeOf(int rounds, List<Contrast> contrasts) {
    Collection<List<Trial>> byRound =
        Stream.concat(
                Stream.of(contrasts.getFirst().baseline()),
                contrasts.stream().map(Contrast::variant))
            .flatMap(side -> side.set().trials().stream())
            .filter(trial -> trial.endedAt() != null)
            .collect(Groups.by(trial -> List.of(trial.attempt(), trial.round())))
            .values();
    if (byRound.isEmpty()) {
      return "";
    }
    Duration spent =
        byRound.stream()
            .map(
                round ->
                    Duration.between(
                        Collections.min(round.stream().map(Trial::startedAt).toList()),
                        Collections.max(
                            round.stream().map(trial -> requireNonNull(trial.endedAt())).toList())))
            .reduce(Duration.ZERO, Duration::plus);
    return " (" + Durations.format(spent.multipliedBy(rounds).dividedBy(byRound.size())) + ")";
  }

  /** The smallest margin, in whole percent, that makes every open verdict equivalent. */
  private static Optional<Integer> margin(List<Contrast> open) {
    return IntStream.rangeClosed(1, WIDEST_MARGIN_PERCENT)
        .filter(
            percent ->
                open.stream().allMatch(each -> each.verdict(percent / 100.0) == Verdict.EQUIVALENT))
        .boxed()
        .findFirst();
  }
}
