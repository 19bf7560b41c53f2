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
        "Index Scan using i1                 | Index Scan using i2                | true",
        "Workers Planned: 2                  | Workers Planned: 4                 | true",
        "-- a, line 1/Result/-- a, line 2/Sort | -- a, line 2/Sort                | false",
        "-- a, line 1/Result/-- a, line 2/Sort | -- a, line 2/Result              | true",
        "Scan/" + PlanText.INDEX_BUFFERS + "i: 551 | Scan | false",
        "Scan/" + PlanText.INDEX_BUFFERS + "i: 551 | Scan" + SKIP + " | true",
        "Scan/" + PlanText.SKIP_SCAN_UNKNOWN + " | Scan" + SKIP + " | false"
      })
  void plansDifferInShapeAndSkipScansButNotInValues(String one, String other, boolean differ) {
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
