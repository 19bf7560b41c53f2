package io.pgtrial.plan;

import io.pgtrial.document.Documents;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.SqlScanner;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;

/** Reads the SQL of the built-in workloads, and fills in each {@code ${name}}. */
public final class BuiltIns {
  /** From this scale on, account numbers no longer fit in an int. */
  private static final int BIGINT_SCALE = 20_000;

  private BuiltIns() {}

  /** The statements that create pgbench's four tables, empty and without keys. */
  public static List<String> createPgbenchTables(int scale) {
    return statements(
        "pgbench-tables", Map.of("account_type", scale >= BIGINT_SCALE ? "bigint" : "int"));
  }

  public static List<String> createPgbenchKeys() {
    return statements("pgbench-keys", Map.of());
  }

  static List<String> pgbenchDataset(int scale) {
    return Stream.of(
            createPgbenchTables(scale),
            statements("pgbench-rows", Map.of("scale", scale)),
            createPgbenchKeys())
        .flatMap(List::stream)
        .toList();
  }

  static List<String> statements(String name, Map<String, ?> values) {
    return SqlScanner.split(text(name, values)).stream().map(Command.Sql::text).toList();
  }

  static String text(String name, Map<String, ?> values) {
    String text = Documents.resource("/workloads/" + name + ".sql");
    return new StringSubstitutor(values).setEnableUndefinedVariableException(true).replace(text);
  }
}
