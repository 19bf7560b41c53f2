package io.pgtrial.plan.submission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.api.Json;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Variant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubmissionsTest {
  @Test
  void everyMistakeInTheSettingsIsNamedAtOnceButAStoredPlanStillReads() {
    String plan =
        """
        name: test
        settings: {port: 5433, TimeZone: UTC, file: x.conf, app.tenant: 3}
        variants:
          - {postgres: 17, settings: {io_method: sync}}
          - {postgres: 18, matrix: {io_method: [worker, io_urin]}}
          - {postgres: patched, settings: {io_method: posix_aio}}
        workloads: [{type: tpcb}]
        """;

    assertThatThrownBy(() -> Submissions.parse(plan))
        .hasMessageContainingAll(
            "\"port\" is refused",
            "\"timezone\" is refused",
            "postgresql_conf: {file",
            "17 has no setting",
            "Did you mean \"io_uring\"?")
        .hasMessageNotContainingAny("tenant", "posix_aio");
    assertThat(Plan.parse(plan).variants()).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      simple   | SELECT 1 WHERE 2 = $1                                | nothing gives $1 a value
      prepared | SELECT 1 AS balance \\gset~SELECT :balanse           | line 2: nothing sets the variable "balanse". Did you mean "balance"?
      simple   | SELECT 1 AS total \\gset p_~SELECT 1 + :p_totl       | Did you mean "p_total"?
      simple   | SELECT 1 AS total \\gset~\\set n :totl + 1           | Did you mean "total"?
      """)
  void mistakeInAScriptIsFoundOffline(String protocol, String script, String message) {
    assertThatThrownBy(() -> Submissions.parse(withScript(protocol, script)))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PREPARE p AS SELECT $1",
        "SELECT '$1', $$ $2 $$, a$1",
        "SELECT * FROM total \\gset~SELECT 1 + :totl",
        "\\set size 1~SELECT a[1:sizes], ' = :sizes' FROM t"
      })
  void scriptThatOnlyLooksWrongIsAccepted(String script) {
    assertThat(Submissions.parse(withScript("simple", script)).scenarios()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"12", "12.22", "9.6"})
  void versionBefore13IsRefusedButAStoredPlanStillReads(String version) {
    String plan =
        "{name: a, variants: [{postgres: %s}, {postgres: 12-patched}], workloads: [{type: tpcb}]}";

    assertThatThrownBy(() -> Submissions.parse(plan.formatted(version)))
        .hasMessageContaining("PostgreSQL " + version + " is too old");
    assertThat(Plan.parse(plan.formatted(version)).variants()).hasSize(2);
    assertThat(Submissions.parse(plan.formatted("13")).variants()).hasSize(2);
  }

  @Test
  void confIsReadAsTheServerReadsItAndAVariantsReplacesThePlans() {
    Plan plan =
        Submissions.parse(
            """
        name: test
        postgresql_conf: |
          work_mem = 1MB  # first
          Work_Mem 8MB
          #jit = off
          search_path = '"it''s", a#b\\\\c' # it's
          ALTER SYSTEM SET
           max_connections = '20';
        variants: [{postgres: 17}, {postgres: 18, postgresql_conf: jit=off}]
        workloads: [{type: tpcb}]
        """);

    assertThat(plan.variants())
        .extracting(Variant::conf)
        .containsExactly(
            Map.of("work_mem", "8MB", "search_path", "\"it's\", a#b\\c", "max_connections", "20"),
            Map.of("jit", "off"));
    assertThatThrownBy(
            () ->
                Submissions.parse(
                    "{name: a, postgresql_conf: \"jit = on\\nwork_mem = 4 MB\", variants: [{postgres: 18}], workloads: [{type: tpcb}]}"))
        .hasMessageContaining("line 2: expected name = value");
  }

  @Test
  void setupTakesTheRowsOfACopyAndLiquibasesChangeSets() {
    Plan plan =
        Submissions.parse(
            withSetup(
                "\\restrict k\nCOPY t FROM stdin;\nit's; ${x}\n\\.\nSELECT 1;\n\\unrestrict k",
                "--liquibase formatted sql\n--changeset a:1\nSELECT 2\n--changeset a:2 endDelimiter:/\nSELECT 3\n/\n"));

    assertThat(plan.scenarios().getFirst().dataset().setup())
        .containsExactly(
            "\\restrict k",
            "COPY t FROM stdin;\nit's; ${x}\n",
            "SELECT 1;",
            "\\unrestrict k",
            "SELECT 2\n;",
            "SELECT 3\n;");
    assertThat(plan.scenarios().getFirst().setup().origins()).contains("setup[0], line 5");
  }

  @Test
  void setupThatNeedsPsqlItselfNamesTheLineAndTheWayThatWorks() {
    assertThatThrownBy(
            () ->
                Submissions.parse(
                    withSetup(
                        "SELECT 1;\n\\copy t from 't.csv'",
                        "\\i more.sql",
                        "\nCOPY t FROM stdin;\n1\n")))
        .hasMessageContainingAll(
            "line 2: \\copy needs psql itself",
            "--dataset NAME=PATH",
            "List each file",
            "line 2: the rows of this COPY never end");
  }

  private static String withScript(String protocol, String script) {
    return "{name: a, variants: [{postgres: 18}], workloads: [{type: script, protocol: %s, scripts: [{text: %s}]}]}"
        .formatted(protocol, Json.write(script.replace('~', '\n')));
  }

  private static String withSetup(String... parts) {
    return "{name: a, variants: [{postgres: 18}], workloads: [{type: sql, query: SELECT 1, setup: %s}]}"
        .formatted(Json.write(parts));
  }
}
