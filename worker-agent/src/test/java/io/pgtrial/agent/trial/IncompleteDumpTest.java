package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.privacy.ErrorMask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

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
