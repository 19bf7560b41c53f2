package io.pgtrial.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;

/** The condition that ends a job. Any job that does not run {@link Once} is timed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface StopCondition {
  /** Each client executes one transaction. */
  record Once() implements StopCondition {}

  /** No transaction starts after this long. */
  record After(Duration duration) implements StopCondition {}

  record Transactions(long eachClient) implements StopCondition {}

  default boolean timed() {
    return !(this instanceof Once);
  }
}
