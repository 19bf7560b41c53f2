package io.pgtrial.plan;

import io.pgtrial.sql.Command;
import io.pgtrial.sql.ScriptParser;
import io.pgtrial.sql.SqlScanner;
import java.util.List;

/**
 * The text of one transaction, and its weight in a mix.
 *
 * @param plainSql whether the text is SQL alone, with no variables or backslash commands
 */
public record Script(String name, String text, int weight, boolean plainSql) {
  public List<Command> commands() {
    return plainSql ? List.copyOf(SqlScanner.split(text)) : ScriptParser.parse(text);
  }
}
