package io.pgtrial.plan;

import java.time.Duration;

/** Whether a scenario's variants take turns by slices, or each runs its trial whole. */
public sealed interface Interleave {
  record Off() implements Interleave {}

  /** The agent chooses the slices, or runs whole trials where slices would mislead. */
  record Auto() implements Interleave {}

  /** The plan gives the length of a slice's measured part. */
  record Fixed(Duration slice) implements Interleave {}
}
