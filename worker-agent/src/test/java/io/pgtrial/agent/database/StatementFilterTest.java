package io.pgtrial.agent.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementFilterTest {
  private final Losses losses = new Losses();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      DUMP  | CREATE SUBSCRIPTION s CONNECTION 'host=a' PUBLICATION p | subscriptions
      DUMP  | ALTER SYSTEM SET fsync = off                            | ALTER SYSTEM
      DUMP  | SET default_tablespace = fast                           | tablespaces
      SETUP | /* why */ create  EVENT trigger e ON sql_drop EXECUTE FUNCTION f() | event triggers
      SETUP | SET SESSION AUTHORIZATION app                           | the owners
      """)
  void statementAboutTheServerIsLeftOutAndRecorded(
      StatementFilter.Runner runner, String statement, String loss) {
    assertThat(apply(runner, statement)).isEmpty();
    assertThat(losses.inWords()).singleElement().asString().startsWith(loss);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES ('CREATE SUBSCRIPTION s')",
        "DROP TABLE t",
        "ALTER TABLE t DROP CONSTRAINT c",
        "ALTER SYSTEM SET fsync = off"
      })
  void setupsOwnStatementRunsAsItIsSoThatItsFailureShows(String statement) {
    assertThat(apply(StatementFilter.Runner.SETUP, statement)).contains(statement);
    assertThat(losses.inWords()).isEmpty();
  }

  @Test
  void grantMayFailForAnyReasonInADumpAndOnlyForItsRolesInASetupAndKeepsItsLines() {
    String grant = "GRANT SELECT\nON t TO app;";

    assertThat(apply(StatementFilter.Runner.DUMP, grant))
        .get()
        .asString()
        .contains(grant, "WHEN OTHERS", Losses.NOTICE + "some grants")
        .hasLineCount(2);
    assertThat(apply(StatementFilter.Runner.SETUP, grant))
        .get()
        .asString()
        .contains("WHEN insufficient_privilege")
        .doesNotContain("OTHERS", "undefined_table");
  }

  private Optional<String> apply(StatementFilter.Runner runner, String statement) {
    return new StatementFilter(
            runner, new Outline(), new Extensions(null, Set.of(), losses), losses)
        .apply(statement);
  }
}
