package io.pgtrial.service.results;

import io.pgtrial.api.Json;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.warehouse.RunRows;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.HdrHistogram.Histogram;
import org.hipparchus.stat.StatUtils;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Totals over each variant's valid trials. */
@Repository
public class Results {
  private final JdbcClient jdbc;

  Results(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Stores each set's totals, and returns them. */
  public List<Result> store(UUID run, List<TrialSet> sets) {
    List<Result> stored = new ArrayList<>();
    for (TrialSet set : sets) {
      List<Trial> valid = set.valid();
      if (!valid.isEmpty()) {
        stored.add(total(set, valid));
        jdbc.sql(
                """
                INSERT INTO warehouse.results
                SELECT * FROM jsonb_populate_record(
                    NULL::warehouse.results,
                    ?::jsonb || jsonb_build_object('run_id', ?, 'position', ?, 'first_trial_id', ?))
                """)
            .params(Json.write(stored.getLast()), run, stored.size(), valid.getFirst().id())
            .update();
      }
    }
    return stored;
  }

  public List<Result> of(UUID run) {
    return new RunRows<>(jdbc, "warehouse.results", Result.class).of(run);
  }

  private Result total(TrialSet set, List<Trial> valid) {
    Metrics metrics = Latencies.summarize(mergedHistogram(valid));
    for (Metric counted : List.of(Metric.TRANSACTIONS, Metric.FAILED_TRANSACTIONS)) {
      if (valid.stream().allMatch(trial -> trial.metrics().get(counted).isPresent())) {
        long sum = valid.stream().mapToLong(trial -> trial.metrics().count(counted)).sum();
        metrics = metrics.with(counted, sum);
      }
    }
    for (Metric averaged : List.of(Metric.ELAPSED_MS, Metric.TPS, Metric.NEW_ORDERS_PER_MINUTE)) {
      double[] values =
          valid.stream()
              .mapToDouble(trial -> trial.metrics().get(averaged).orElse(0.0))
              .filter(value -> value > 0)
              .toArray();
      if (values.length == valid.size()) {
        metrics = metrics.with(averaged, StatUtils.geometricMean(values));
      }
    }
    double value = set.geometricMean(valid);
    return new Result(set.variantKey(), set.metric(), valid.size(), value, metrics, set.emulated());
  }

  private Histogram mergedHistogram(List<Trial> trials) {
    Histogram merged = Latencies.empty();
    jdbc.sql(
            "SELECT encode(histogram, 'base64') FROM warehouse.trials WHERE trial_id = ANY (:ids) AND histogram IS NOT NULL")
        .param("ids", trials.stream().mapToLong(Trial::id).toArray())
        .query((RowCallbackHandler) row -> merged.add(Latencies.decode(row.getString(1))));
    return merged;
  }
}
