package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.postgres.Source;
import io.pgtrial.postgres.TestPostgres;
import io.pgtrial.postgres.TestTarget;
import io.pgtrial.privacy.ErrorMask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dumps that need what neither they nor the host have. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class IncompleteDumpTest {
  private static final String PLAN =
      "variants: [{postgres: 18}]\nworkloads: [{type: sql, cache: keep, dataset: app, database: {locale: C}, query: \"%s\"}]";

  @AutoClose private final TestHost host = new TestHost();

  @Test
  void dumpThatLacksASchemaIsToldWhatToDump() throws IOException {
    assertThat(failureOf(script("missing-schemas.sql")))
        .contains(
            "it needs the schema auth",
            "pg_dump --format=custom",
            "--schema=auth",
            "line 2: ERROR");
  }

  @Test
  void dumpOfOneTableIsToldWhatToDump() throws IOException {
    assertThat(failureOf("CREATE TABLE public.t (mail public.citext);"))
        .contains("it needs public.citext", "Dump the whole database");
  }

  @Test
  void whatDependsOnALostExtensionIsListedAndTheRestIsRestored() throws IOException {
    use(script("lost-extension.sql"));

    TrialEnd trial =
        host.trials(
                PLAN.formatted(
                    "SELECT FROM note WHERE ARRAY(SELECT relname::text FROM pg_class WHERE oid >= 16384 ORDER BY 1) = '{kept,kept_id,note,note_pkey}'"))
            .getFirst();

    assertThat(trial.evidence().work().rows()).as(trial.reason()).isEqualTo(2);
    assertThat(trial.evidence().data().database().notKept())
        .contains(
            "what depends on supabase_vault and pg_lost, namely the view vault.listed, the view public.über, the table public.\"Sealed\", the access method lost, the rows of vault.keys, the index note_lost, the rows of lost.job");
  }

  @Tag("soak")
  @Test
  void targetLosesTheSameObjects() throws Exception {
    try (TestTarget target = new TestTarget()) {
      use(script("lost-extension.sql"));
      host.config += "\ntargets: {own: {url: '%s'}}".formatted(target.url("postgres"));

      TrialEnd trial =
          host.trials(PLAN.replace("postgres: 18", "target: own").formatted("TABLE note"))
              .getFirst();

      assertThat(trial.evidence().work().rows()).as(trial.reason()).isEqualTo(2);
      assertThat(trial.evidence().data().database().notKept())
          .anyMatch(
              loss ->
                  loss.contains("the view vault.listed") && loss.contains("the rows of lost.job"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE VIEW public.v AS SELECT id FROM auth.users;              | it needs auth.users
          CREATE POLICY own ON public.note USING (auth.uid() IS NULL);    | it needs the schema auth
          CREATE VIEW public.v AS SELECT pg_is_in_backup();               | pg_is_in_backup() does not exist
          CREATE VIEW public.v AS SELECT wal_write FROM pg_stat_wal;      | "wal_write" does not exist
          """)
  void lostExtensionExcusesNoOtherFault(String statement, String cause) throws IOException {
    String dump = script("lost-extension.sql") + statement;

    assertThat(failureOf(dump)).contains(cause, "line " + dump.lines().count() + ": ERROR");
  }

  @Test
  void pgvectorIsDownloadedOnceThatIsAllowedAndItsDatasetIsBuiltAgain() throws IOException {
    try (TestHost fresh = new TestHost()) {
      fresh.majors = List.of();
      String version = TestPostgres.PINNED.get("18");
      assumeThat(
              fresh.resources("install: true").installations().resolve(version, _ -> {}).source())
          .as("the source of PostgreSQL")
          .isEqualTo(Source.CONDA_FORGE);
      Files.writeString(fresh.folder.resolve("app.sql"), script("vector.sql"));
      String plan = PLAN.replace("18", version);

      fresh.config = "datasets: {app: {dump: app.sql}}";
      TrialEnd without = fresh.trials(plan.formatted("SELECT 1")).getFirst();
      fresh.config += "\ninstall: true";
      TrialEnd with =
          fresh.trials(plan.formatted("SELECT FROM doc WHERE e <-> '[1,2,3]' < 1")).getFirst();

      assertThat(without.evidence().data().database().notKept())
          .anyMatch(loss -> loss.contains("the table public.doc"));
      assertThat(with.evidence().work().rows()).as(with.reason()).isOne();
      assertThat(with.evidence().data().database().notKept()).isEmpty();
    }
  }

  /** Returns the reason as the service gets it. */
  private String failureOf(String dump) throws IOException {
    use(dump);
    return ErrorMask.message(host.run(PLAN.formatted("SELECT 1")).reason());
  }

  private void use(String dump) throws IOException {
    host.config =
        "datasets: {app: {dump: '%s'}}"
            .formatted(Files.writeString(Files.createTempFile(host.folder, "dump", ".sql"), dump));
  }

  private static String script(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/dumps", name));
  }
}
