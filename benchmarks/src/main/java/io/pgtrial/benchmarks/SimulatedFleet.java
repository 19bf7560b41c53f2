package io.pgtrial.benchmarks;

import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.client.ServiceException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Agents that keep a real one's pace against two replicas, the first of which is killed midway. */
public final class SimulatedFleet {
  /**
   * The figures of one run of the fleet.
   *
   * @param sent samples that were acknowledged
   * @param overlaps times that an agent got work while its host had some
   * @param lateSeconds how far behind its pace the slowest agent ended
   */
  public record Outcome(
      long sent,
      long stored,
      long passedRuns,
      long overlaps,
      long lostLeases,
      long turnedAway,
      long lateSeconds) {}

  private final Replicas replicas;
  private final int seconds;
  private final Set<String> busyHosts = ConcurrentHashMap.newKeySet();
  private final LongAdder sent = new LongAdder();
  private final LongAdder overlaps = new LongAdder();
  private final LongAdder lostLeases = new LongAdder();
  private final LongAdder turnedAway = new LongAdder();
  private final AtomicLong lateSeconds = new AtomicLong();
  private final AtomicInteger unfinished = new AtomicInteger();

  /** Simulates a fleet in which each run takes this many seconds. */
  public SimulatedFleet(Replicas replicas, int seconds) {
    this.replicas = replicas;
    this.seconds = seconds;
  }

  /**
   * Every tenth host has a second agent that vies with the first, and there are more runs than
   * hosts.
   */
  public Outcome run(int hosts) throws Exception {
    int runs = hosts + hosts / 10;
    unfinished.set(runs);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> agents = new ArrayList<>();
      for (int number = 0; number < runs; number++) {
        String host = "host-" + number % hosts;
        SimulatedAgent agent = new SimulatedAgent(replicas.services, number, host, turnedAway);
        if (number == 0) {
          for (int run = 0; run < runs; run++) {
            replicas.services.get(run % 2).submit(SimulatedAgent.PLAN, "run " + run);
          }
        }
        agents.add(threads.submit(() -> work(agent, host)));
      }
      while (sent.sum() < (long) hosts * seconds / 2 && agents.stream().noneMatch(Future::isDone)) {
        Thread.sleep(Duration.ofMillis(100));
      }
      replicas.kill(0);
      for (Future<?> agent : agents) {
        agent.get();
      }
    }
    String open = "SELECT count(*) FROM reporting.runs WHERE ended_at IS NULL";
    for (int wait = 0; wait < 120 && replicas.count(open) > 0; wait++) {
      Thread.sleep(Duration.ofMillis(500));
    }
    return new Outcome(
        sent.sum(),
        replicas.count("SELECT count(*) FROM reporting.samples"),
        replicas.count("SELECT count(*) FROM reporting.runs WHERE outcome = 'passed'"),
        overlaps.sum(),
        lostLeases.sum(),
        turnedAway.sum(),
        lateSeconds.get());
  }

  /** Takes and completes runs, and returns how many. */
  private int work(SimulatedAgent agent, String host) throws IOException, InterruptedException {
    int done = 0;
    while (unfinished.get() > 0) {
      Optional<Assignment> assignment = agent.lease(Duration.ofSeconds(5));
      if (assignment.isPresent()) {
        overlaps.add(busyHosts.add(host) ? 0 : 1);
        try {
          measure(agent, assignment.get(), host);
          unfinished.decrementAndGet();
          done++;
        } catch (ServiceException e) {
          if (e.status() != 409) {
            unfinished.set(0);
            throw e;
          }
          lostLeases.increment();
          busyHosts.remove(host);
        }
      }
    }
    return done;
  }

  /**
   * Sends a heartbeat each second and a batch every other second. An agent that has fallen behind
   * sends all that is due.
   */
  private void measure(SimulatedAgent agent, Assignment assignment, String host)
      throws IOException, InterruptedException {
    Instant start = Instant.now();
    for (int sampled = 0; sampled < seconds; ) {
      Thread.sleep(1000 - Duration.between(start, Instant.now()).toMillisPart());
      agent.heartbeat(assignment);
      int due = (int) Math.min(seconds, Duration.between(start, Instant.now()).toSeconds());
      if (due == seconds) {
        busyHosts.remove(host);
      }
      if (due - sampled >= 2 || due == seconds) {
        agent.send(assignment, agent.nextBatch(agent.samples(due - sampled), due == seconds));
        sent.add(due - sampled);
        sampled = due;
      }
    }
    lateSeconds.accumulateAndGet(
        Duration.between(start, Instant.now()).toSeconds() - seconds, Math::max);
  }
}
