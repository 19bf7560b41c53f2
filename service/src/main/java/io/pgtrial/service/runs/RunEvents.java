package io.pgtrial.service.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialSample;
import io.pgtrial.service.requests.LongPolls;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.results.Trials;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Streams a run as server-sent events. It polls the warehouse, so any replica can serve it. */
final class RunEvents {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** The stream sends something at least this often, since proxies close a silent connection. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

  private final Runs runs;
  private final Trials trials;

  private final UUID id;
  private final OutputStream out;

  /**
   * The position of the last trial that was sent, in the order of ending. It is the id of each
   * event.
   */
  private long sentUpTo;

  /** The last second sent of each trial that was last seen running. */
  private final Map<Long, Integer> seconds = new HashMap<>();

  RunEvents(Runs runs, Trials trials, UUID id, long lastEventId, OutputStream out) {
    this.runs = runs;
    this.trials = trials;

    this.id = id;
    this.sentUpTo = lastEventId;
    this.out = out;
  }

  /** Returns when the run has ended, or the service stops. */
  void streamUntilTheEnd(LongPolls polls) throws IOException, InterruptedException {
    Run sent = null;
    Instant sentAt = Instant.now();
    do {
      // The run is read first: once it has ended, no trial can be missed.
      Run run = runs.get(id);
      while (sendTrials() && run.status().ended()) {
        // A large run's trials are sent in several batches.
      }
      if (run.status().ended()) {
        send("end", run);
        return;
      }
      if (!run.equals(sent) || sentAt.plus(LONGEST_SILENCE).isBefore(Instant.now())) {
        send("progress", run);
        sent = run;
        sentAt = Instant.now();
      }
      out.flush();
    } while (polls.pause(INTERVAL));
  }

  /** Sends the next trials, and returns whether there may be more. */
  private boolean sendTrials() throws IOException {
    List<Paging.Positioned<Trial>> ended = trials.endedAfter(id, sentUpTo, Trials.CHUNK);
    for (Paging.Positioned<Trial> next : ended) {
      if (seconds.containsKey(next.item().id())) {
        sendSamples(next.item().id());
        seconds.remove(next.item().id());
      }
      sentUpTo = next.position();
      send("trial", next.item());
    }
    for (long running : trials.running(id)) {
      sendSamples(running);
    }
    return ended.size() == Trials.CHUNK;
  }

  private void sendSamples(long trial) throws IOException {
    for (TrialSample sample : trials.samples(trial, seconds.computeIfAbsent(trial, _ -> 0))) {
      send("sample", sample);
      seconds.put(trial, sample.second());
    }
  }

  private void send(String event, Object data) throws IOException {
    out.write(
        ("id: " + sentUpTo + "\nevent: " + event + "\ndata: " + Json.write(data) + "\n\n")
            .getBytes(UTF_8));
  }
}
