package io.pgtrial.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.internal.Texts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlMaskTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT a1, "b 2" FROM t WHERE c = 'it''s' AND d = $12 | SELECT a1, "b 2" FROM t WHERE c = '?' AND d = $12
          SELECT E'a\\'b', $x$ ' $x$, U&'a', X'1F'              | SELECT '?', '?', '?', '?'
          SELECT -12.5e3, 0x1F, 1_000, .5, 7::numeric(10,2)     | SELECT -?, ?, ?, ?, ?::numeric(10,2)
          SELECT /* user='a' /* b */ */ a -- c@d                | SELECT /* ? */ a -- ?
          SELECT f(3) FROM t ORDER BY 1 DESC, 2 LIMIT 5         | SELECT f(?) FROM t ORDER BY 1 DESC, 2 LIMIT ?
          SET LOCAL app.key = abc; SET app.a.b TO "x y"         | SET LOCAL app.key = ?; SET app.a.b TO ?
          SET search_path = app; UPDATE t SET a = b             | SET search_path = app; UPDATE t SET a = b
          SELECT 'never closed                                  | SELECT '?'
          """)
  void valuesGoAndNamesStay(String sql, String masked) {
    assertThat(SqlMask.statement(sql)).isEqualTo(masked);
    assertThat(SqlMask.statement(masked)).isEqualTo(masked);
  }

  @Test
  void rowsOfACopyGo() {
    assertThat(SqlMask.statement("SELECT a; COPY t FROM stdin;\nann\tsecret\n"))
        .isEqualTo("SELECT a; COPY t FROM stdin;\n?");
  }

  @Test
  void planKeepsItsStructure() {
    String plan =
        """
        -- pay, line 3
        Gather
          Workers Planned: 2
          InitPlan 1
          ->  Index Scan using t_a_b_idx on t t_1
                Index Cond: ((a = %s) AND (b = %s::text) AND (c = (InitPlan 1).col1))
        Skip scan of index t_a_b_idx: 11 index searches
        Buffers of index t_a_b_idx: 40""";

    assertThat(SqlMask.plan(plan.formatted("4711", "'one\n-- two'")))
        .isEqualTo(plan.formatted("?", "'?'"));
  }

  @Test
  void cutAtAnyPlaceUncoversNoValue() {
    String plan =
        "Append\n"
            + "  ->  Seq Scan on t\n        Filter: (a = 'secret secret'::text)\n".repeat(20);
    for (int most = 200; most < 600; most++) {
      String cut = Texts.cut(plan, most);

      assertThat(SqlMask.plan(cut))
          .doesNotContain("sec", "ret")
          .isEqualTo(SqlMask.plan(SqlMask.plan(cut)));
      assertThat(SqlMask.statement(cut)).doesNotContain("sec", "ret");
    }
    assertThat(SqlMask.plan(Texts.cut(plan, 600))).endsWith("\n  ->  Seq Scan on t");
  }
}
