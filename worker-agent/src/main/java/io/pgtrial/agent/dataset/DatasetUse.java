package io.pgtrial.agent.dataset;

import io.pgtrial.api.plan.Dataset;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Variant;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset as some trials use it. Trials share a testbed exactly if their uses are equal.
 *
 * @param owner under {@code reset: never}, the workload and the variant whose writes the data keep;
 *     otherwise empty, since each trial starts afresh
 * @param copy tells apart the copies of servers that are alive together, counted from 0
 * @param volume the top folder of the emulated disk that holds the copy; absent for the host's own
 *     disk
 */
public record DatasetUse(Dataset dataset, List<String> owner, int copy, @Nullable Path volume) {
  public static final DatasetUse EMPTY = shared(Dataset.EMPTY);

  public static DatasetUse shared(Dataset dataset) {
    return new DatasetUse(dataset, List.of(), 0, null);
  }

  public static DatasetUse of(Scenario scenario, Variant variant) {
    Dataset dataset = scenario.dataset().on(variant);
    return dataset.reset() == Dataset.Reset.NEVER
        ? new DatasetUse(dataset, List.of(scenario.workload(), variant.name()), 0, null)
        : shared(dataset);
  }

  public DatasetUse withCopy(int number) {
    return new DatasetUse(dataset, owner, number, volume);
  }

  public DatasetUse on(Path otherVolume) {
    return new DatasetUse(dataset, owner, copy, otherVolume);
  }
}
