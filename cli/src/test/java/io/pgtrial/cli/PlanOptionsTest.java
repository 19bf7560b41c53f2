package io.pgtrial.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Script;
import io.pgtrial.plan.Scripts;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class PlanOptionsTest {
  @TempDir private Path folder;

  @Test
  void filesAreInlinedSoThatTheServiceReadsTheSamePlan() throws IOException {
    write("sql/V10__last.sql", "SELECT 10");
    write("sql/V2__second.sql", "SELECT 2; SELECT ${rows};");
    write("sql/notes.txt", "not SQL");
    write("query.sql", "\uFEFFSELECT 'é'");
    write("read.sql", "\\set n 1\r\nSELECT :n;");

    PlanOptions.Loaded loaded =
        load(
            """
            params: {rows: 1, folder: sql}
            variants: [{postgres: 18, setup: {file: query.sql}}]
            workloads:
              - {type: sql, setup: [SELECT 0, {file: "${folder}/*.sql"}], query: {file: query.sql}}
              - {type: script, scripts: [{file: read.sql}]}
            """,
            "--param",
            "rows=5");

    assertThat(Plan.parse(loaded.json())).isEqualTo(loaded.plan());
    assertThat(loaded.plan().scenarios().getFirst().dataset().on(loaded.plan().baseline()).setup())
        .containsExactly(
            "SELECT 0",
            "DISCARD ALL",
            "SELECT 2;",
            "SELECT 5;",
            "DISCARD ALL",
            "SELECT 10",
            "DISCARD ALL",
            "SELECT 'é'");
    assertThat(((Scripts) loaded.plan().scenarios().getLast().job().statements()).scripts())
        .containsExactly(new Script("read.sql", "\\set n 1\nSELECT :n;", 1, false));
  }

  @Test
  void flywaysFilesRunInFlywaysOrderAndKeepTheirNames() throws IOException {
    for (String name :
        List.of(
            "R__views", "V10__c", "V2.1__b", "old/V2__a", "U2__undo", "B1_1__base", "V1__gone")) {
      write("db/" + name + ".sql", "\nSELECT 1");
    }

    Plan plan =
        load("variants: [{postgres: 18}]\nworkloads: [{type: tpcb, setup: {file: 'db/**.sql'}}]")
            .plan();

    assertThat(plan.scenarios().getFirst().setup().origins())
        .filteredOn(origin -> origin.startsWith("db/"))
        .containsExactly(
            "db/B1_1__base.sql, line 2",
            "db/old/V2__a.sql, line 2",
            "db/V2.1__b.sql, line 2",
            "db/V10__c.sql, line 2",
            "db/R__views.sql, line 2");
  }

  @Test
  void commandLineOverridesParamsAndAddsLabelsAsText() throws IOException {
    Plan plan =
        load(
                "params: {clients: 1}\nlabels: {team: a}\nvariants: [{postgres: 18}]\nworkloads: [{type: tpcb, clients: '${clients}'}]",
                "--param",
                "clients=[2, 4]",
                "--label",
                "branch={a: b} #1=2")
            .plan();

    assertThat(plan.scenarios())
        .extracting(Scenario::name)
        .containsExactly("clients=2", "clients=4");
    assertThat(plan.labels()).isEqualTo(Map.of("team", "a", "branch", "{a: b} #1=2"));
  }

  @Test
  void fileBeyondTheLimitIsNamedWithoutBeingRead() throws IOException {
    try (RandomAccessFile dump = new RandomAccessFile(folder.resolve("dump.sql").toFile(), "rw")) {
      dump.setLength(8L << 30);
    }

    assertThatThrownBy(
            () ->
                load(
                    "variants: [{postgres: 18}]\nworkloads: [{type: tpcb, setup: {file: dump.sql}}]"))
        .hasMessageContaining("dump.sql: the file has more than 8 MiB");
  }

  @Test
  void undeclaredParamIsAUsageError() {
    assertThatThrownBy(() -> load("params: {rows: 1}", "--param", "row=2"))
        .hasMessageContaining("no param \"row\". Did you mean \"rows\"?");
  }

  @Test
  void faultsInFilesAreReportedWithThePlansOwn() throws IOException {
    write("broken.sql", "SELECT 1;\n\\set n (1\n");

    assertThatThrownBy(
            () ->
                load(
                    """
                    variants: [{postgres: 18}]
                    workloads:
                      - {type: sql, setup: {file: "none/*.sql"}, query: {file: missing.sql}, cach: warm}
                      - {type: script, setup: {file: broken.sql}, scripts: [{file: broken.sql}]}
                    """))
        .hasMessageContainingAll(
            "has 5 errors",
            "workloads[0].setup.file (line 4)",
            "there is no file",
            "Did you mean \"cache\"?",
            "broken.sql, line 2: \\set needs psql itself",
            "broken.sql, line 2: expected )");
  }

  private PlanOptions.Loaded load(String keys, String... arguments) throws IOException {
    String plan = write("plan.yaml", "name: test\n" + keys).toString();
    return CommandLine.populateCommand(
            new PlanOptions(),
            Stream.concat(Stream.of(plan), Stream.of(arguments)).toArray(String[]::new))
        .load();
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
