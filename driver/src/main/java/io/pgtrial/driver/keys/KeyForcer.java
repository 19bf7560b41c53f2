package io.pgtrial.driver.keys;

import io.pgtrial.driver.jdbc.Errors;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Token;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes one server generate production's keys. A sequence is set just before the step that draws
 * from it, which works inside functions and triggers too. A UUID, or a run of keys that has a gap,
 * is put into its row by a trigger.
 */
public final class KeyForcer {
  /** The trigger takes the first of the values that the session has queued for it. */
  private static final String OVERRIDE =
      """
      CREATE SCHEMA IF NOT EXISTS pgtrial;
      CREATE FUNCTION pgtrial.%1$s() RETURNS trigger LANGUAGE plpgsql AS %2$s;
      CREATE TRIGGER "~%1$s" BEFORE INSERT ON %3$s FOR EACH ROW
      WHEN (current_setting('%4$s', true) <> '') EXECUTE FUNCTION pgtrial.%1$s()
      """;

  private static final String TAKE_THE_FIRST =
      """
      DECLARE queued text := pg_catalog.current_setting('%1$s'); taken text := pg_catalog.split_part(queued, ',', 1);
      BEGIN
        PERFORM pg_catalog.set_config('%1$s', pg_catalog.substr(queued, pg_catalog.length(taken) + 2), false);
        IF taken <> '' AND NEW.%2$s IS NOT NULL THEN NEW.%2$s := taken; END IF;
        RETURN NEW;
      END
      """;

  private static final String CONSTANT_DEFAULT =
      """
      SELECT 1 FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
      WHERE adrelid = %s::regclass AND attname = %s AND adbin::text !~ 'FUNCEXPR'
      """;

  private final Wire owner;
  private final List<ForcedKeys.Header> keys;

  /**
   * Forcing a key that a variant has dropped, set back or made constant would hide what that does.
   */
  private final Set<Integer> leftAlone = new HashSet<>();

  /** Prepares a server that no step has been sent to yet. */
  public KeyForcer(Wire owner, ForcedKeys forced) throws SQLException {
    this.owner = owner;
    this.keys = forced.keys;
    for (int number = 0; number < keys.size(); number++) {
      try {
        prepare(number);
      } catch (SQLException e) {
        leaveAlone(number, e);
      }
    }
  }

  /** Call this before each execution of the step, with the wire that will send it. */
  public void before(List<ForcedKeys.Forced> ofStep, Wire session) throws SQLException {
    for (ForcedKeys.Forced forced : ofStep) {
      Key key = keys.get(forced.key()).key();
      if (leftAlone.contains(forced.key())) {
        continue;
      }
      if (!forced.isConsecutive(key)) {
        queue(forced, String.join(",", forced.values()), session);
      }
      try {
        if (key.isSequence()) {
          owner.execute(
              "SELECT setval(%s, %s, false)"
                  .formatted(Token.literal(key.name()), forced.values().getFirst()));
        }
      } catch (SQLException e) {
        leaveAlone(forced.key(), e);
      }
    }
  }

  /** Call this after the step, so that no later one gets the values that it did not use. */
  public void after(List<ForcedKeys.Forced> ofStep, Wire session) throws SQLException {
    for (ForcedKeys.Forced forced : ofStep) {
      if (!forced.isConsecutive(keys.get(forced.key()).key())) {
        queue(forced, "", session);
      }
    }
  }

  private void prepare(int number) throws SQLException {
    Key key = keys.get(number).key();
    if (key.isSequence()) {
      if (KeyCatalog.next(owner, key.name(), key.increment()) < key.next()) {
        leftAlone.add(number);
        return;
      }
      // A session would otherwise go on with the values that it has cached.
      owner.execute("ALTER SEQUENCE " + key.name() + " CACHE 1");
    }
    List<Key.Column> columns = keys.get(number).overridden();
    for (Key.Column column : columns) {
      String name = Token.literal(column.name());
      if (!owner
          .column(CONSTANT_DEFAULT.formatted(Token.literal(column.table()), name))
          .isEmpty()) {
        continue;
      }
      owner.execute(
          OVERRIDE.formatted(
              "key_" + number + "_" + columns.indexOf(column),
              Token.literal(
                  TAKE_THE_FIRST.formatted(setting(number), Token.identifier(column.name()))),
              column.table(),
              setting(number)));
    }
  }

  private void leaveAlone(int number, SQLException cause) throws SQLException {
    if (Errors.isLossOfServer(cause)) {
      throw cause;
    }
    leftAlone.add(number);
  }

  private static void queue(ForcedKeys.Forced forced, String values, Wire session)
      throws SQLException {
    if (!session.isAborted()) {
      session.execute("SET " + setting(forced.key()) + " = " + Token.literal(values));
    }
  }

  private static String setting(int number) {
    return "pgtrial.key_" + number;
  }
}
