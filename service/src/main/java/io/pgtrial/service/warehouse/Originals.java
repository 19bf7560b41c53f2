package io.pgtrial.service.warehouse;

import io.pgtrial.api.Json;
import io.pgtrial.privacy.ResultMask;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The unmasked fields of rows that are stored masked. A query gets them back only inside {@link
 * #shownIf}, so a view, a notification or a route that says nothing shows no value.
 */
public final class Originals {
  private static final ScopedValue<Boolean> SHOWN = ScopedValue.newInstance();

  private Originals() {}

  /** Returns a scope in which this thread's queries read originals, if the caller may see them. */
  public static ScopedValue.Carrier shownIf(boolean entitled) {
    return ScopedValue.where(SHOWN, entitled);
  }

  /** Returns a result that was worked out from a plan, masked unless originals are shown. */
  public static <T> T orMasked(T result, Class<T> type) {
    return SHOWN.orElse(false) ? result : ResultMask.PLANS_VALUES.apply(result, type);
  }

  /** Returns SQL to put after a row's JSON. The run and the key are SQL expressions too. */
  public static String overlay(String table, String run, String key) {
    return SHOWN.orElse(false)
        ? " || coalesce((SELECT o.fields FROM warehouse.originals o WHERE (o.run_id, o.source, o.key) = (%s, '%s', %s)), '{}')"
            .formatted(run, table, key)
        : "";
  }

  /** Stores the fields of a row that its masked copy has changed, and returns them. */
  public static ObjectNode keep(
      JdbcClient jdbc, UUID run, String table, long key, JsonNode row, JsonNode masked) {
    ObjectNode changed = Json.MAPPER.createObjectNode();
    row.forEachEntry(
        (name, value) -> {
          if (!value.equals(masked.get(name))) {
            changed.set(name, value);
          }
        });
    if (!changed.isEmpty()) {
      jdbc.sql("INSERT INTO warehouse.originals VALUES (?, ?, ?, ?::jsonb)")
          .params(run, table, key, Json.write(changed))
          .update();
    }
    return changed;
  }
}
