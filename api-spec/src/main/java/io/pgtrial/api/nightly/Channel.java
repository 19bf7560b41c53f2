package io.pgtrial.api.nightly;

import io.pgtrial.api.Words;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A place that notifications go to. Its URL and its secret are never given back.
 *
 * @param deliveries the latest, newest first
 */
public record Channel(String name, Format format, boolean signed, List<Delivery> deliveries) {
  public enum Format {
    JSON,
    SLACK;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }

  /**
   * What makes or replaces a channel.
   *
   * @param format absent for JSON
   * @param secret absent for messages without a signature
   */
  public record Request(String url, @Nullable Format format, @Nullable String secret) {
    @Override
    public String toString() {
      return "a channel's URL and secret";
    }
  }

  /**
   * One message.
   *
   * @param id the same in every attempt, as the header {@code webhook-id}
   * @param runId absent if the message is about a run that could not be started
   * @param state {@code delivered}, {@code pending} or {@code abandoned}
   * @param lastError why the latest attempt failed, if it did
   */
  public record Delivery(
      UUID id,
      @Nullable UUID runId,
      Instant createdAt,
      String state,
      int attempts,
      @Nullable String lastError) {}
}
