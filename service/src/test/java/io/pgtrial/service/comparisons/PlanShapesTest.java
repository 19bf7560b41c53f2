package io.pgtrial.service.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.internal.PlanText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanShapesTest {
  private static final String SKIP = "/" + PlanText.SKIP_SCAN + "i: 11 index searches";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Index Cond: (k = 7)                 | Index Cond: (k = '-12'::integer)   | false",
        "Filter: (t = 'it''s'::text)         | Filter: (t = 'other'::text)        | false",
        "WindowAgg/  ->  Sort/    Sort Key: k | WindowAgg/  Window: w1 AS (ORDER BY k)/  ->  Sort/    Sort Key: k | false",
        "Result/  InitPlan 1 (returns $0)/    ->  Limit/  Filter: (k = $0) | Result/  InitPlan 1/    ->  Limit/  Filter: (k = (InitPlan 1).col1) | false",
        "Seq Scan on t/  Filter: (hashed SubPlan 1) | Seq Scan on t/  Disabled: true/  Filter: (ANY (k = (hashed SubPlan 1).col1)) | false",
        "Append/  ->  Seq Scan on p1 t_1 | Append/  ->  Seq Scan on p1 t_2 | false",
        "Append/  ->  Seq Scan on p_1 t | Append/  ->  Seq Scan on p_2 t | true",
        "Seq Scan on p_1 | Seq Scan on p_2 | true",
        "Result/  Filter: (t = 'a/  ->  b') | Result/  Filter: (t = $1) | false",
        "Hash Join/  ->  Seq Scan on a/  ->  Seq Scan on b | Hash Join/  ->  Seq Scan on b/  ->  Seq Scan on a | true",
        "Append/  ->  Sort/  ->  Result | Append/  ->  Sort/        ->  Result | true",
        "Scan/  Index Cond: ((a = 1) AND (b = 2)) | Scan/  Index Cond: (a = 1)/  Filter: (b = 2) | true",
        "Append/  ->  Sort/  ->  Re [... cut from 9 characters ...] t | Append/  ->  Sort/  ->  Result/  ->  Sort | false",
        "Append/  ->  Hash/  ->  Re [... cut from 9 characters ...] t | Append/  ->  Sort/  ->  Result/  ->  Sort | true",
        PlanText.NOT_COMPILED + "/Result | Result | false",
        "Index Scan using i1                 | Index Scan using i2                | true",
        "Workers Planned: 2                  | Workers Planned: 4                 | true",
        "-- a, line 1/Result/-- a, line 2/Sort | -- a, line 2/Sort                | false",
        "-- a, line 1/Result/-- a, line 2/Sort | -- a, line 2/Result              | true",
        "Scan/" + PlanText.INDEX_BUFFERS + "i: 551 | Scan | false",
        "Scan/" + PlanText.INDEX_BUFFERS + "i: 551 | Scan" + SKIP + " | true",
        "Scan/" + PlanText.SKIP_SCAN_UNKNOWN + " | Scan" + SKIP + " | false"
      })
  void plansDifferInStructureAndSkipScansButNotInValuesOrWording(
      String one, String other, boolean differ) {
    assertThat(PlanShapes.differ(one.replace('/', '\n'), other.replace('/', '\n')))
        .isEqualTo(differ);
  }

  @Test
  void scriptOfAMixHasOnlyItsOwnPlans() {
    assertThat(
            PlanShapes.ofScript(
                "-- a, line 1\nSeq Scan\n-- ab, line 1\nResult\n-- a, line 2\nSort", "a"))
        .isEqualTo("-- a, line 1\nSeq Scan\n-- a, line 2\nSort");
  }
}
