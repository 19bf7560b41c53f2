package io.pgtrial.service.results;

import io.pgtrial.api.Json;
import io.pgtrial.privacy.ResultMask;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.warehouse.Originals;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Masks the rows that earlier releases stored, and keeps their {@link Originals}. The service takes
 * no request until that is done. Each run has a transaction of its own, so a restart goes on where
 * it stopped.
 */
@Component
@DependsOnDatabaseInitialization
public class EarlierResults implements InitializingBean {
  private static final Logger log = LoggerFactory.getLogger(EarlierResults.class);

  /** A trial of several hundred queries has as many plans, so few rows are held at a time. */
  private static final int CHUNK = 50;

  /** A table, the column that tells a run's rows apart, and the columns that can hold values. */
  private record Source(String table, String key, String columns) {}

  private static final List<Source> SOURCES =
      List.of(
          new Source("control.runs", "position", "reason"),
          new Source("control.assignments", "position", "reason"),
          new Source(
              "warehouse.trials",
              "trial_id",
              "reason, evidence, scripts, setting_set, (SELECT settings FROM warehouse.setting_sets WHERE sha256 = setting_set)"),
          new Source("warehouse.comparisons", "position", "why, differing_rows"),
          new Source(
              "warehouse.statements",
              "position",
              "text, baseline_plan, variant_plan, differing_rows, error"),
          new Source("warehouse.best_variants", "position", "postgresql_conf"));

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final TrialWriter trials;

  EarlierResults(JdbcClient jdbc, TransactionTemplate transaction, TrialWriter trials) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.trials = trials;
  }

  @Override
  public void afterPropertiesSet() {
    List<UUID> runs =
        jdbc.sql("SELECT run_id FROM control.earlier_runs WHERE NOT masked")
            .query((row, _) -> row.getObject(1, UUID.class))
            .list();
    if (!runs.isEmpty()) {
      log.info("masking the values in {} runs of earlier releases", runs.size());
    }
    runs.forEach(run -> transaction.executeWithoutResult(_ -> mask(run)));
  }

  /** If another replica is masking the run, this waits for it and then finds nothing to do. */
  private void mask(UUID run) {
    if (jdbc.sql("UPDATE control.earlier_runs SET masked = true WHERE run_id = ? AND NOT masked")
            .param(run)
            .update()
        == 0) {
      return;
    }
    for (Source source : SOURCES) {
      for (List<ObjectNode> rows = rowsAfter(0, run, source);
          !rows.isEmpty();
          rows = rowsAfter(rows.getLast().get("key").asLong(), run, source)) {
        rows.forEach(row -> mask(run, source, row));
      }
    }
  }

  private List<ObjectNode> rowsAfter(long key, UUID run, Source source) {
    return jdbc.sql(
            "SELECT to_jsonb(stored) FROM (SELECT %1$s AS key, %2$s FROM %3$s WHERE run_id = ? AND %1$s > ? ORDER BY 1 LIMIT ?) stored ORDER BY key"
                .formatted(source.key(), source.columns(), source.table()))
        .params(run, key, CHUNK)
        .query(JsonRows.as(ObjectNode.class))
        .list();
  }

  private void mask(UUID run, Source source, ObjectNode row) {
    ObjectNode masked = (ObjectNode) ResultMask.ALL.apply(row);
    // Trials share their sets of settings, so a trial is given another set and the old one stays.
    Optional<JsonNode> settings = Optional.ofNullable(row.remove("settings"));
    if (settings.isPresent() && !settings.get().equals(masked.get("settings"))) {
      masked.put(
          "setting_set", trials.settingSet(Json.readTextMap(Json.write(masked.get("settings")))));
    }
    long key = row.get("key").asLong();
    ObjectNode changed = Originals.keep(jdbc, run, source.table(), key, row, masked);
    if (!changed.isEmpty()) {
      jdbc.sql(
              "UPDATE %1$s SET (%2$s) = (SELECT %2$s FROM jsonb_populate_record(NULL::%1$s, ?::jsonb)) WHERE run_id = ? AND %3$s = ?"
                  .formatted(
                      source.table(), String.join(", ", changed.propertyNames()), source.key()))
          .params(Json.write(masked), run, key)
          .update();
    }
  }
}
