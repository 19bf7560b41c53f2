package io.pgtrial.api.agent;

import io.pgtrial.api.Words;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param reason the cause of a failure
 */
public record Ending(Status status, @Nullable String reason) {
  public static final Ending COMPLETED = new Ending(Status.COMPLETED, null);
  public static final Ending STOPPED = new Ending(Status.STOPPED, null);

  public static Ending failed(String reason) {
    return new Ending(Status.FAILED, reason);
  }

  public enum Status {
    /** Every trial was tried. */
    COMPLETED,
    /** The run cannot be done. */
    FAILED,
    /** It was cut short. Unless the run is to stop, another attempt takes it up. */
    STOPPED;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
