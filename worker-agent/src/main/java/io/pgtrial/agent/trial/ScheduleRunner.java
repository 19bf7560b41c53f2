package io.pgtrial.agent.trial;

import io.pgtrial.api.Groups;
import io.pgtrial.api.agent.Look;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Rounds;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Schedule;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a schedule round by round, and drops each scenario once an interim analysis has found it
 * settled.
 */
final class ScheduleRunner {
  private final Plan plan;
  private final Preparation preparation;
  private final Listener listener;
  private final RoundRunner roundRunner;

  ScheduleRunner(Plan plan, Preparation preparation, DriverSource driver, Listener listener)
      throws IOException, SQLException, InterruptedException {
    this.plan = plan;
    this.preparation = preparation;
    this.listener = listener;
    this.roundRunner = new RoundRunner(plan, preparation, driver, listener);
  }

  void run(List<Schedule.Entry> schedule, int firstRound, InterimAnalyses looks)
      throws IOException, SQLException, InterruptedException {
    List<Schedule.Entry> entries =
        schedule.stream().filter(entry -> entry.round() >= firstRound).toList();
    TimeEstimate forecast =
        new TimeEstimate(
            entries.stream()
                .filter(entry -> preparation.endWithoutRunning(entry).isEmpty())
                .toList());
    Look look = lastLookBefore(firstRound, looks);
    for (List<Schedule.Entry> round :
        entries.stream().collect(Groups.by(Schedule.Entry::round)).values()) {
      int number = round.getFirst().round();
      if (number > firstRound && plan.mayStopEarlyAfter(number - 1)) {
        look = looks.after(number - 1);
      }
      if (look.settled()) {
        return;
      }
      List<List<Schedule.Entry>> scenarios = new ArrayList<>();
      for (List<Schedule.Entry> scenario :
          round.stream()
              .collect(
                  Groups.by(entry -> List.of(entry.scenario().workload(), entry.scenario().name())))
              .values()) {
        if (look.finishes(
            scenario.getFirst().scenario().workload(), scenario.getFirst().scenario().name())) {
          forecast.drop(scenario.getFirst().scenario());
        } else {
          scenarios.add(scenario);
        }
      }
      for (List<Schedule.Entry> scenario : scenarios) {
        run(scenario, look, forecast);
      }
      listener.roundFinished(number);
    }
  }

  /**
   * Repeats the last interim analysis, so that a resumed attempt skips the scenarios that an
   * earlier attempt finished.
   */
  private Look lastLookBefore(int firstRound, InterimAnalyses looks)
      throws IOException, InterruptedException {
    for (int round = firstRound - 1; round > 0; round--) {
      if (plan.mayStopEarlyAfter(round)) {
        return looks.after(round);
      }
    }
    return Look.OPEN;
  }

  private void run(List<Schedule.Entry> entries, Look look, TimeEstimate forecast)
      throws IOException, SQLException, InterruptedException {
    Schedule.Entry first = entries.getFirst();
    Rounds rounds = plan.roundsOf(first.scenario());
    String round =
        "round %s of %s%s: "
            .formatted(first.round(), rounds.min() < rounds.max() ? "at most " : "", rounds.max());
    Instant start = Instant.now();
    Instant expectedEnd = start.plus(forecast.timeLeft());
    Scenario inDoubt =
        look.queriesInDoubt(first.scenario().workload(), first.scenario().name())
            .map(first.scenario()::focusedOn)
            .orElse(first.scenario());
    roundRunner.run(
        entries.stream()
            .map(entry -> new Schedule.Entry(entry.round(), inDoubt, entry.variant(), entry.seed()))
            .toList(),
        trial -> listener.activity(round + trial, Duration.between(Instant.now(), expectedEnd)));
    forecast.took(
        entries.stream().filter(entry -> preparation.endWithoutRunning(entry).isEmpty()).toList(),
        Duration.between(start, Instant.now()));
  }
}
