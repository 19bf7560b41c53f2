package io.pgtrial.service.nightly;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Json;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.api.nightly.Channel.State;
import io.pgtrial.service.warehouse.JsonRows;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Delivers each message at least once, with growing pauses between attempts for about a day. */
@Repository
class Outbox {
  static final String TASK = "deliver";

  private static final Logger log = LoggerFactory.getLogger(Outbox.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final int MOST_ATTEMPTS = 34;

  private record Pending(
      String channel, Channel.Request destination, Message message, int attempts) {}

  private final JdbcClient jdbc;
  private final TaskQueue tasks;
  private final Webhooks webhooks = new Webhooks();

  Outbox(JdbcClient jdbc, TaskQueue tasks) {
    this.jdbc = jdbc;
    this.tasks = tasks;
  }

  /**
   * A run's message to a channel is added once, however often this is called. A channel that was
   * deleted gets none.
   */
  @Transactional
  public void add(String channel, Message message) {
    UUID id =
        message.id() == null
            ? UUID.randomUUID()
            : UUID.nameUUIDFromBytes((message.id() + channel).getBytes(UTF_8));
    if (jdbc.sql(
                "INSERT INTO control.notifications (id, channel, run_id, message) SELECT ?, name, ?, ?::jsonb FROM control.channels WHERE name = ? ON CONFLICT DO NOTHING")
            .params(Arrays.asList(id, message.id(), Json.write(message), channel))
            .update()
        > 0) {
      tasks.add(TASK, id, Instant.now());
    }
  }

  /** Makes one attempt at the channel's current URL, and returns when to make the next. */
  public Optional<Instant> deliver(UUID id) {
    return jdbc.sql(
            """
        SELECT jsonb_build_object('channel', channel, 'destination', to_jsonb(c), 'message', message, 'attempts', attempts + 1)
        FROM control.notifications n JOIN control.channels c ON c.name = n.channel WHERE id = ? AND state = 'pending'
        """)
        .param(id)
        .query(JsonRows.as(Pending.class))
        .optional()
        .flatMap(pending -> attempt(id, pending));
  }

  private Optional<Instant> attempt(UUID id, Pending pending) {
    Optional<String> failure = webhooks.send(pending.destination(), id, pending.message());
    boolean again = failure.isPresent() && pending.attempts() < MOST_ATTEMPTS;
    State state = again ? State.PENDING : failure.isPresent() ? State.ABANDONED : State.DELIVERED;
    jdbc.sql(
            "UPDATE control.notifications SET attempts = ?, last_error = ?, state = ? WHERE id = ?")
        .params(Arrays.asList(pending.attempts(), failure.orElse(null), state.toString(), id))
        .update();
    if (failure.isPresent()) {
      log.warn(
          "attempt {} to notify the channel {} failed: {}",
          pending.attempts(),
          pending.channel(),
          failure.get());
    }
    Duration doubled = FIRST_PAUSE.multipliedBy(1L << Math.min(20, pending.attempts() - 1));
    Duration pause = Collections.min(List.of(LONGEST_PAUSE, doubled));
    return again ? Optional.of(Instant.now().plus(pause)) : Optional.empty();
  }
}
