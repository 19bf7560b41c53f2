package io.pgtrial.agent.generated;

import io.pgtrial.api.Json;
import io.pgtrial.document.Documents;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Generated;
import io.pgtrial.plan.WorkloadType;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.type.TypeReference;

/**
 * Creates, fills and checks the tables of a standard workload. Their SQL is in the resource folder
 * {@code generated}.
 */
public final class GeneratedTables {
  private GeneratedTables() {}

  /** Creates and fills the tables. Keys are built after the rows are in, which is faster. */
  public static void load(Generated tables, Wire wire) throws SQLException {
    wire.execute(sql(tables, "tables"));
    if (tables.type() == WorkloadType.ORDER_ENTRY) {
      new OrderEntryRows(wire, (int) tables.size()).load();
    } else {
      AnalyticsRows.load(wire, tables.size());
    }
    wire.execute(sql(tables, "keys"));
  }

  /**
   * Checks each of the workload's consistency conditions, by its number. The result is empty if the
   * workload has none.
   */
  public static Optional<Map<String, Boolean>> consistency(Generated tables, Endpoint database)
      throws SQLException {
    if (tables.type() != WorkloadType.ORDER_ENTRY) {
      return Optional.empty();
    }
    var type = new TypeReference<LinkedHashMap<String, Boolean>>() {};
    return database.value(sql(tables, "conditions")).map(json -> Json.MAPPER.readValue(json, type));
  }

  /** The part is {@code tables}, {@code keys} or {@code conditions}. */
  public static String sql(Generated tables, String part) {
    return Documents.resource("/generated/%s-%s.sql".formatted(tables.type(), part));
  }
}
