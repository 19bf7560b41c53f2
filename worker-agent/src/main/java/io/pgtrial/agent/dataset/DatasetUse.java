package io.pgtrial.agent.dataset;

import io.pgtrial.agent.database.CommonGround;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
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
 * @param ground what the data must have in common with the other variants', if those are built
 *     apart
 */
public record DatasetUse(
    Dataset dataset,
    List<String> owner,
    int copy,
    @Nullable Path volume,
    @Nullable CommonGround ground) {
  public static final DatasetUse EMPTY = shared(Dataset.EMPTY);

  public static DatasetUse shared(Dataset dataset) {
    return new DatasetUse(dataset, List.of(), 0, null, null);
  }

  public static DatasetUse of(Scenario scenario, Variant variant, @Nullable CommonGround ground) {
    Dataset dataset = scenario.dataset().on(variant);
    return new DatasetUse(
        dataset,
        dataset.reset() == Dataset.Reset.NEVER
            ? List.of(scenario.workload(), variant.name())
            : List.of(),
        0,
        null,
        dataset.equals(Dataset.EMPTY) ? null : ground);
  }

  public DatasetUse withCopy(int number) {
    return new DatasetUse(dataset, owner, number, volume, ground);
  }

  public DatasetUse on(Path otherVolume) {
    return new DatasetUse(dataset, owner, copy, otherVolume, ground);
  }
}
