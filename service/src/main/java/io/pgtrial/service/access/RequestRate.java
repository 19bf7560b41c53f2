package io.pgtrial.service.access;

import io.github.bucket4j.Bucket;
import io.pgtrial.service.problems.Refusal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * Limits each token's request rate, so that one runaway script cannot starve the rest. Agents are
 * exempt, so that no lease is lost to it.
 */
@Component
public class RequestRate {
  public static final int PER_MINUTE = 12_000;

  private final Map<String, Bucket> byName = new ConcurrentHashMap<>();

  public void count(Caller caller) {
    if (caller.agentId() == null
        && !byName.computeIfAbsent(caller.name(), _ -> bucket()).tryConsume(1)) {
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS,
          "this token has made " + PER_MINUTE + " requests within a minute; try again in the next");
    }
  }

  private static Bucket bucket() {
    return Bucket.builder()
        .addLimit(
            limit -> limit.capacity(PER_MINUTE).refillIntervally(PER_MINUTE, Duration.ofMinutes(1)))
        .build();
  }
}
