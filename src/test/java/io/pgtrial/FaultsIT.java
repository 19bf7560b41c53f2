package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * One deployment meets each fault in turn, so each run also shows that the host took the next one.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FaultsIT {
  /** In every build, AssignmentRunnerTest, UpIT and ServiceClientTest meet these faults. */
  private static final String REPEATED =
      "KILL_(DRIVER|TARGET|BACKEND)|CANCEL_BLOCKED_QUERY|RESTART_WAREHOUSE|STRAY_REPLIES";

  @AutoClose private final Deployment deployment = new Deployment();

  FaultsIT() throws IOException {}

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = REPEATED)
  void runEndsAsItShouldAndNothingIsLostDoubledOrOrphaned(Deployment.Fault fault) throws Exception {
    meet(fault);
  }

  @Tag("soak")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = REPEATED)
  void faultThatQuickerTestsMeetAloneEndsAWholeRunAsItShould(Deployment.Fault fault)
      throws Exception {
    meet(fault);
  }

  private void meet(Deployment.Fault fault) throws Exception {
    Report report = deployment.runWith(fault, Deployment.Mode.WHOLE, Duration.ZERO);

    switch (fault) {
      case KILL_DRIVER ->
          assertThat(report.run().reason())
              .contains("1 of 4 trials failed", "the driver exited with code 137");
      case KILL_TARGET ->
          assertThat(report.run().reason()).contains("1 of 1 trials failed", "query, line 1");
      case KILL_BACKEND ->
          assertThat(report.run().reason())
              .contains("1 of 1 trials failed", "was terminated by signal 9");
      case FREEZE_DRIVER -> assertThat(assertOnlyPausedTrialsAreLeftOut(report)).isOne();
      case STRAY_REPLIES -> {
        assertThat(assertComplete(report)).extracting(Trial::attempt).containsOnly(1);
        assertThat(deployment.agentLog()).contains("not as pgtrial does");
      }
      case CANCEL_BLOCKED_QUERY -> assertThat(report.run().status()).isEqualTo(RunStatus.CANCELLED);
      case KILL_AGENT -> assertThat(assertComplete(report)).extracting(Trial::attempt).contains(2);
      case FILL_SPOOL -> {
        assertComplete(report);
        assertThat(deployment.agentLog()).contains("the spool cannot be written");
      }
      case KILL_SERVICE, RESTART_WAREHOUSE, CUT_OFF_AGENT, LOSE_REPLY -> assertComplete(report);
    }
    deployment.assertNoOrphan();
    assertThat(deployment.spool().resolve("refused")).doesNotExist();
    assertThat(deployment.audit())
        .extracting(Deployment.Audit::lost, Deployment.Audit::doubled)
        .containsExactly(0L, 0L);
  }

  @AfterAll
  void hostTakesTheNextRun() throws SQLException {
    assertThat(deployment.runUndisturbed().run().outcome()).isEqualTo(Outcome.PASSED);
    assertThat(deployment.audit().acknowledged()).isPositive();
  }

  /**
   * Every round has one valid pair, both of its trials from one attempt. Returns the valid trials.
   */
  static List<Trial> assertComplete(Report report) {
    List<Trial> valid =
        report.trials().stream().filter(trial -> trial.status() == TrialStatus.VALID).toList();
    assertThat(report.run().outcome()).as(report.run().reason()).isEqualTo(Outcome.PASSED);
    assertThat(report.findings().comparisons().getFirst().ratio().pairs())
        .isEqualTo(Deployment.ROUNDS);
    assertThat(valid).hasSize(2 * Deployment.ROUNDS);
    assertThat(valid.stream().map(trial -> List.of(trial.round(), trial.attempt())).distinct())
        .hasSize(Deployment.ROUNDS);
    return valid;
  }

  /** Returns how many there were. A pause that falls between two measurements costs none. */
  static int assertOnlyPausedTrialsAreLeftOut(Report report) {
    List<Trial> leftOut =
        report.trials().stream().filter(trial -> trial.status() != TrialStatus.VALID).toList();
    assertThat(report.run().outcome()).as(report.run().reason()).isEqualTo(Outcome.PASSED);
    assertThat(leftOut)
        .allSatisfy(trial -> assertThat(trial.reason()).startsWith("the driver did not run"));
    assertThat(report.findings().comparisons().getFirst().ratio().pairs())
        .isEqualTo(Deployment.ROUNDS - leftOut.size());
    assertThat(report.findings().comparisons().getFirst().lostAny()).isFalse();
    return leftOut.size();
  }
}
