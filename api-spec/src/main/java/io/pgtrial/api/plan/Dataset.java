package io.pgtrial.api.plan;

import java.util.List;
import java.util.stream.Stream;

/**
 * How to build the data that a scenario runs on.
 *
 * @param setup statements, run in order and in autocommit
 * @param afterPrepare statements whose effect the preparation would undo, such as dead rows
 */
public record Dataset(List<String> setup, Prepare prepare, List<String> afterPrepare) {
  public static final Dataset EMPTY = new Dataset(List.of(), Prepare.FREEZE, List.of());

  /** This dataset as a variant has it. */
  public Dataset on(Variant variant) {
    return new Dataset(
        Stream.concat(setup.stream(), variant.setup().stream()).toList(), prepare, afterPrepare);
  }
}
