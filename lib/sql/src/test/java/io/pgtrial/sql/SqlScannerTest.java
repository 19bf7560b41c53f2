package io.pgtrial.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScannerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ';', 'it''s;', \"a;\"\"b\";",
        "SELECT E'\\';', E'a''\\';', 'a\\';",
        "SELECT $$;$$, $tag$ $$; $tag$, a$b$c, $1;",
        "SELECT /* ; /* ; */ ; */ 1 -- ;\n;",
        "CREATE RULE r AS ON INSERT TO t DO (SELECT 1; SELECT 2);",
        "CREATE OR REPLACE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END;",
        "BEGIN;",
        "SELECT date'a\\';"
      })
  void statementEndsOnlyAtItsOwnSemicolon(String statement) {
    assertThat(SqlScanner.split("-- first\n" + statement + " ; /* none */;\nSELECT :a"))
        .extracting(Command.Sql::text)
        .containsExactly(statement, "SELECT :a");
  }

  @Test
  void unclosedQuoteIsReportedWhereItOpens() {
    assertThatThrownBy(() -> SqlScanner.split("SELECT 1;\nSELECT 'a;\n\n"))
        .hasMessage("line 2: the quote ' is never closed");
  }
}
