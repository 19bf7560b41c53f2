package io.pgtrial.api.agent;

import io.pgtrial.api.Words;
import io.pgtrial.api.internal.Texts;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param reason the cause of a failure, which is cut to 4,000 characters
 */
public record Ending(Status status, @Nullable String reason) {
  public static final Ending COMPLETED = new Ending(Status.COMPLETED, null);
  public static final Ending STOPPED = new Ending(Status.STOPPED, null);

  public Ending {
    reason = reason == null ? null : Texts.reason(reason);
  }

  public static Ending failed(String reason) {
    return new Ending(Status.FAILED, reason);
  }

  public enum Status {
    /** Every trial was tried. */
    COMPLETED,
    /** The run cannot be done. */
    FAILED,
    /** The attempt was cut short. Unless the run is stopping, another attempt resumes it. */
    STOPPED;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
