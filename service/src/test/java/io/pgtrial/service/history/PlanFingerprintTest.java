package io.pgtrial.service.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanFingerprintTest {
  private static final String PLAN =
      """
      name: a
      evict: files
      rounds: 3
      variants: [{name: base, postgres: 17, settings: {jit: on}}, {name: v, postgres: 18, match: jit, settings: {work_mem: 1MB}}]
      workloads:
        - {name: cold, type: sql, setup: CREATE TABLE t (), query: TABLE t, executions: 1}
        - {name: warm, type: sql, cache: warm, warmup: 1s, duration: 2s, query: SELECT 1}
      """;

  /** If this fails, stored fingerprints no longer compare with new ones: raise the version. */
  @Test
  void fingerprintOfAVersionNeverChanges() {
    assertThat(List.of(of(PLAN, "cold"), of(PLAN, "warm")))
        .containsExactly("4:80b083339dc2b458 18", "4:5d68adb4c2c192aa 18");
  }

  @ParameterizedTest
  @CsvSource({
    "warm, warmup: 1s, warmup: 2s, true",
    "warm, duration: 2s, duration: 3s, true",
    "cold, executions: 1, executions: 2, true",
    "cold, evict: files, evict: system, true",
    "cold, 1MB, 2MB, true",
    "cold, jit: on, jit: off, true",
    "cold, TABLE t (), TABLE t (a int), true",
    "cold, postgres: 18, target: staging, true",
    "cold, executions: 1, role: app, true",
    "cold, rounds: 3, transport: unix, true",
    "cold, rounds: 3, memory: 1GB, true",
    "cold, rounds: 3, 'database: {encoding: LATIN1}', true",
    "cold, executions: 1, cache: cold, false",
    "cold, executions: 1, timeout: 1h, false",
    "cold, rounds: 3, disk: host, false",
    "cold, name: a, name: b, false",
    "warm, evict: files, evict: system, false",
    "warm, duration: 2s, duration: 2000ms, false",
    "cold, rounds: 3, rounds: 30, false",
    "cold, CREATE TABLE t (), '[CREATE TABLE t (), DISCARD ALL]', false",
    "cold, postgres: 18, postgres: 18.1, false"
  })
  void fingerprintChangesExactlyWithWhatShapesTheResults(
      String workload, String before, String after, boolean changes) {
    assertThat(
            PlanFingerprint.differ(of(PLAN, workload), of(PLAN.replace(before, after), workload)))
        .isEqualTo(changes);
  }

  @Test
  void anotherMajorVersionIsAnotherReferenceAndAnotherMinorVersionIsNot() {
    assertThat(of(PLAN, "cold"))
        .isEqualTo(of(PLAN.replace("postgres: 18", "postgres: 18.1"), "cold"))
        .isNotEqualTo(of(PLAN.replace("postgres: 18", "postgres: 16"), "cold"));
  }

  private static String of(String plan, String workload) {
    return PlanFingerprint.of(Plan.parse(plan), workload, ScenarioName.UNSWEPT, "v");
  }
}
