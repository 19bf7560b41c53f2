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
 * @param copy tells apart the copies of servers that are alive together, counted from 0
 */
public record DatasetUse(Dataset dataset, List<String> owner, int copy) {
  public static final DatasetUse EMPTY = shared(Dataset.EMPTY);

  public static DatasetUse shared(Dataset dataset) {
    return new DatasetUse(dataset, List.of(), 0);
  }

  public static DatasetUse of(Scenario scenario, Variant variant) {
    Dataset dataset = scenario.dataset().on(variant);
    return dataset.reset() == Dataset.Reset.NEVER
        ? new DatasetUse(dataset, List.of(scenario.workload(), variant.name()), 0)
        : shared(dataset);
  }

  public DatasetUse withCopy(int number) {
    return new DatasetUse(dataset, owner, number);
  }
}
