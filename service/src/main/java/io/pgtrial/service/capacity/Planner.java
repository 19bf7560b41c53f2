package io.pgtrial.service.capacity;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Json;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.plan.demand.Demand;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.overload.ConcurrencyLimit;
import io.pgtrial.service.warehouse.JsonRows;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Keeps the planner's file, and reports on it. The arithmetic for each service is in the view
 * {@code warehouse.capacity_options}.
 */
@Repository
public class Planner {
  private record Row(String service, String team, boolean isResized) {}

  private final JdbcClient jdbc;

  Planner(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Stores a new planner's file. Earlier files are kept, with who sent them. */
  public void replace(String text, Caller caller) {
    Demand earlier = demand();
    jdbc.sql("INSERT INTO control.demands (demand, submitted_by) VALUES (?::jsonb, ?)")
        .params(
            Json.write(ConcurrencyLimit.DOCUMENTS.during(() -> Demand.parse(text, earlier))),
            caller.name())
        .update();
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  public CapacityReport report() {
    Map<String, String> teams = new LinkedHashMap<>();
    Map<String, List<CapacityReport.Option>> options = new HashMap<>();
    Map<String, CapacityReport.Option> resized = new HashMap<>();
    jdbc.sql(
            "SELECT to_jsonb(c) FROM warehouse.capacity_options c ORDER BY is_current DESC, monthly_cost, capacity_tps DESC NULLS LAST, variant, instance_class")
        .query(
            found -> {
              Row row = Json.read(found.getString(1), Row.class);
              teams.put(row.service(), row.team());
              CapacityReport.Option option =
                  Json.read(found.getString(1), CapacityReport.Option.class);
              if (row.isResized()) {
                resized.put(row.service(), option);
              } else {
                options.computeIfAbsent(row.service(), _ -> new ArrayList<>()).add(option);
              }
            });

    return CapacityRollup.of(
        demand(),
        LocalDate.now(ZoneOffset.UTC),
        teams.entrySet().stream()
            .map(
                each ->
                    CapacityRollup.service(
                        each.getKey(),
                        each.getValue(),
                        requireNonNull(options.get(each.getKey())),
                        resized.get(each.getKey())))
            .toList());
  }

  private Demand demand() {
    return jdbc.sql("SELECT demand FROM control.demands ORDER BY position DESC LIMIT 1")
        .query(JsonRows.as(Demand.class))
        .optional()
        .orElse(Demand.NONE);
  }
}
