package io.pgtrial.driver.replay;

import io.pgtrial.api.Json;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Has the server tell its client of each row that is stored, by a trigger on every table. That
 * shows what functions, triggers and cascades write too, whatever the session's role may read, and
 * without scanning a table. The triggers are never there while statements are timed.
 */
public final class StoredRows {
  /**
   * A row that was inserted, updated or deleted.
   *
   * @param table is the qualified name, and a partition counts as its root
   * @param types has the OID of each column's type
   * @param values is empty for a row that was deleted
   */
  public record Row(
      String table,
      boolean isNew,
      SequencedMap<String, Integer> types,
      SequencedMap<String, @Nullable String> values) {}

  /** This notice says that the transaction's further rows will not be told of. */
  public static final String TOO_MANY = "pgtrial: too many rows";

  private static final String PREFIX = "pgtrial: [";
  private static final int MAX_ROWS_OF_A_TRANSACTION = 20_000;

  private static final String FUNCTION =
      """
      CREATE SCHEMA IF NOT EXISTS pgtrial;
      CREATE FUNCTION pgtrial.tell() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog AS $$
      DECLARE told text := coalesce(nullif(current_setting('pgtrial.told', true), ''), '0');
      BEGIN
        IF told = 'many' THEN RETURN NULL; END IF;
        IF told::int >= %1$s THEN
          PERFORM set_config('pgtrial.told', 'many', true);
          RAISE INFO '%2$s';
          RETURN NULL;
        END IF;
        PERFORM set_config('pgtrial.told', (told::int + 1)::text, true);
        RAISE INFO 'pgtrial: %%', json_build_array(TG_ARGV[0], TG_OP,
          (SELECT json_object_agg(attname, atttypid::int ORDER BY attnum) FROM pg_attribute
           WHERE attrelid = TG_ARGV[1]::oid AND attnum > 0 AND NOT attisdropped),
          (SELECT json_object_agg(key, value) FROM json_each_text(CASE WHEN TG_OP <> 'DELETE' THEN to_json(NEW) END)));
        RETURN NULL;
      END $$
      """
          .formatted(MAX_ROWS_OF_A_TRANSACTION, TOO_MANY);

  /** Each trigger is committed alone, since a transaction can hold only so many locks. */
  private static final String TRIGGERS =
      """
      DO $$
      DECLARE found_table record;
      BEGIN
        FOR found_table IN
          SELECT c.oid::regclass AS leaf, format('%s.%I', root.relnamespace::regnamespace, root.relname) AS name, root.oid AS root
          FROM pg_class c JOIN pg_class root ON root.oid = coalesce(pg_partition_root(c.oid), c.oid)
          WHERE c.oid >= 16384 AND c.relkind = 'r' AND c.relpersistence <> 't' AND has_table_privilege(c.oid, 'TRIGGER')
        LOOP
          EXECUTE format('CREATE TRIGGER pgtrial_tell AFTER INSERT OR UPDATE OR DELETE ON %s FOR EACH ROW
            WHEN (current_setting(''pgtrial.told'', true) IS DISTINCT FROM ''many'') EXECUTE FUNCTION pgtrial.tell(%L, %L)',
            found_table.leaf, found_table.name, found_table.root);
          COMMIT;
        END LOOP;
      END $$
      """;

  private StoredRows() {}

  public static void watch(Wire owner) throws SQLException {
    owner.execute(FUNCTION);
    owner.execute(TRIGGERS);
  }

  /** Reads a notice, which may be one of the application's own. */
  public static Optional<Row> in(String notice) {
    if (!notice.startsWith(PREFIX)) {
      return Optional.empty();
    }
    JsonNode told = Json.MAPPER.readTree(notice.substring(PREFIX.length() - 1));
    SequencedMap<String, Integer> types = new LinkedHashMap<>();
    SequencedMap<String, @Nullable String> values = new LinkedHashMap<>();
    told.get(2)
        .forEachEntry(
            (name, type) -> {
              types.put(name, type.asInt());
              JsonNode value = told.get(3).path(name);
              if (!value.isMissingNode()) {
                values.put(name, value.isNull() ? null : value.asString());
              }
            });
    return Optional.of(
        new Row(told.get(0).asString(), told.get(1).asString().equals("INSERT"), types, values));
  }
}
