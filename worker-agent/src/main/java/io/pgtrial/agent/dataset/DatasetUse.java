package io.pgtrial.agent.dataset;

import io.pgtrial.api.plan.Dataset;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Variant;
import java.util.List;

/**
 * A dataset as some trials use it. Trials share a testbed exactly if their uses are equal.
 *
 * @param owner under {@code reset: never}, the workload and the variant whose writes the data keep;
 *     otherwise empty, since each trial starts afresh
 */
public record DatasetUse(Dataset dataset, List<String> owner) {
  public static final DatasetUse EMPTY = shared(Dataset.EMPTY);

  public static DatasetUse shared(Dataset dataset) {
    return new DatasetUse(dataset, List.of());
  }

  public static DatasetUse of(Scenario scenario, Variant variant) {
    Dataset dataset = scenario.dataset().on(variant);
    return dataset.reset() == Dataset.Reset.NEVER
        ? new DatasetUse(dataset, List.of(scenario.workload(), variant.name()))
        : shared(dataset);
  }
}
