package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.benchmarks.Replicas;
import io.pgtrial.benchmarks.SimulatedFleet;
import io.pgtrial.postgres.TestPostgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmark's fleet, at a small size. */
class ReplicasIT {

  /** In every build, FleetTest races agents for their leases. */
  @Tag("soak")
  @Test
  void killingOneOfTwoReplicasLosesNothingAndGivesNoHostTwoAssignments() throws Exception {
    try (Machine machine = new Machine()) {
      ProcessBuilder pgtrial = new ProcessBuilder(Machine.CHECKOUT.resolve("pgtrial").toString());
      pgtrial.environment().putAll(machine.environment);
      try (Replicas replicas =
          new Replicas(pgtrial, TestPostgres.installation("18"), machine.folder, 2)) {
        SimulatedFleet.Outcome outcome = new SimulatedFleet(replicas, 6).run(40);

        assertThat(outcome.stored()).isEqualTo(outcome.sent()).isGreaterThanOrEqualTo(44 * 6);
        assertThat(outcome.passedRuns()).isEqualTo(44);
        assertThat(outcome.overlaps()).isZero();
      }
    }
  }
}
