package io.pgtrial.api.plan;

import io.pgtrial.api.script.Command;
import io.pgtrial.api.script.ScriptParser;
import io.pgtrial.api.script.SqlScanner;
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
