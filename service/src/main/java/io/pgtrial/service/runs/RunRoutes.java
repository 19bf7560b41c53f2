package io.pgtrial.service.runs;

import io.pgtrial.api.Page;
import io.pgtrial.api.agent.Look;
import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.PlanSummary;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.submission.Submissions;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.fleet.Attempts;
import io.pgtrial.service.html.Frame;
import io.pgtrial.service.overload.ConcurrencyLimit;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Bodies;
import io.pgtrial.service.requests.LongPolls;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.requests.Parameters;
import io.pgtrial.service.results.Trials;
import io.pgtrial.service.routing.Routes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(Routes.PREFIX)
record RunRoutes(
    Runs runs,
    RunCloser closer,
    RunDeleter deleter,
    Trials trials,
    LongPolls polls,
    Attempts attempts,
    Settlement settlement) {

  private static final int MAX_KEY_LENGTH = 200;

  @PostMapping("/plans/validate")
  PlanSummary validate(InputStream body) throws IOException {
    String text = Bodies.text(body);
    return ConcurrencyLimit.DOCUMENTS.during(() -> Submissions.parse(text).summary());
  }

  @PostMapping("/runs")
  ResponseEntity<Run> submit(
      @AuthenticationPrincipal Caller caller,
      InputStream body,
      @RequestHeader("Idempotency-Key") @Nullable String key)
      throws IOException {
    if (key != null && (key.isEmpty() || key.length() > MAX_KEY_LENGTH)) {
      throw Refusal.badRequest("an Idempotency-Key has 1 to " + MAX_KEY_LENGTH + " characters");
    }
    Run run = runs.submit(Bodies.text(body), key, caller);
    return ResponseEntity.created(URI.create(Frame.link(Routes.PREFIX + "/runs/" + run.id())))
        .body(run);
  }

  @GetMapping("/runs")
  Page<Run> list(
      HttpServletRequest request,
      @RequestParam @Nullable String status,
      @RequestParam @Nullable String since,
      @RequestParam @Nullable String cursor,
      @RequestParam @Nullable Integer limit) {
    Map<String, String> labels = Parameters.labels(request);
    RunStatus wanted = status == null ? null : Parameters.word("status", RunStatus.class, status);
    Instant start = since == null ? null : Parameters.time("since", since);
    return runs.list(new Runs.Filter(labels, wanted, start, null), Paging.of(cursor, limit));
  }

  @GetMapping("/runs/{id}")
  Run get(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @RequestParam(defaultValue = "0s") String wait)
      throws InterruptedException {
    Duration limit = LongPolls.parse(wait);
    return runs.asSeenBy(caller, id)
        .call(() -> polls.until(limit, () -> runs.get(id), run -> run.status().ended()));
  }

  @DeleteMapping("/runs/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void delete(@AuthenticationPrincipal Caller caller, @PathVariable UUID id) {
    deleter.delete(id, caller);
  }

  @PostMapping("/runs/{id}/cancel")
  Run cancel(@AuthenticationPrincipal Caller caller, @PathVariable UUID id)
      throws InterruptedException {
    caller.requireToOwnRunOf(runs.get(id).submittedBy());
    closer.cancel(id);
    return runs.get(id);
  }

  @PostMapping("/runs/{id}/annotation")
  Run annotate(@AuthenticationPrincipal Caller caller, @PathVariable UUID id, InputStream body)
      throws IOException {
    return runs.annotate(id, Bodies.json(body, Annotation.class), caller);
  }

  @GetMapping("/runs/{id}/trials")
  Page<Trial> trials(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @RequestParam @Nullable String cursor,
      @RequestParam @Nullable Integer limit) {
    return runs.asSeenBy(caller, id)
        .call(() -> trials.page(runs.get(id).id(), Paging.of(cursor, limit)));
  }

  @GetMapping("/runs/{id}/events")
  void events(
      @PathVariable UUID id,
      @RequestHeader(name = "Last-Event-ID", defaultValue = "0") long lastEventId,
      HttpServletResponse response)
      throws InterruptedException {
    UUID known = runs.get(id).id();
    response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
    // Without this header, nginx holds the events back until its buffer is full.
    response.setHeader("X-Accel-Buffering", "no");
    try {
      new RunEvents(runs, trials, known, lastEventId, response.getOutputStream())
          .streamUntilTheEnd(polls);
    } catch (IOException | DataAccessException _) {
      // The caller has left or the warehouse is down. A client reopens a stream that stops without
      // its end event.
    }
  }

  /** An interim analysis is the one part of the agents' protocol that needs a run's statistics. */
  @GetMapping("/assignments/{id}/attempts/{attempt}/looks/{round}")
  Look look(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @PathVariable int attempt,
      @PathVariable int round) {
    return settlement.look(attempts.runFinishedUpTo(caller, id, attempt, round), id, round);
  }
}
