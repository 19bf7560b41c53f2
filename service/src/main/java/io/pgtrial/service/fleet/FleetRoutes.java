package io.pgtrial.service.fleet;

import static io.pgtrial.service.routing.Routes.PREFIX;

import io.pgtrial.api.Page;
import io.pgtrial.api.agent.Agent;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Enrolment;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.agent.Host;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Bodies;
import io.pgtrial.service.requests.LongPolls;
import io.pgtrial.service.requests.Paging;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
record FleetRoutes(
    Agents agents, Leases leases, Attempts attempts, LongPolls polls, QueueWatch queue) {

  @GetMapping(PREFIX + "/agents")
  Page<Agent> list(@RequestParam @Nullable String cursor, @RequestParam @Nullable Integer limit) {
    return agents.list(Paging.of(cursor, limit));
  }

  @PostMapping(PREFIX + "/agents")
  @ResponseStatus(HttpStatus.CREATED)
  Enrolment enrol(InputStream body) throws IOException {
    return agents.enrol(Bodies.json(body, Host.class));
  }

  @PostMapping(PREFIX + "/agents/{id}/drain")
  Agent drain(@PathVariable UUID id) {
    return agents.setDraining(id, true);
  }

  @PostMapping(PREFIX + "/agents/{id}/resume")
  Agent resume(@PathVariable UUID id) {
    return agents.setDraining(id, false);
  }

  @DeleteMapping(PREFIX + "/agents/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void remove(@PathVariable UUID id) {
    agents.remove(id);
  }

  @PutMapping(PREFIX + "/agents/{id}/host")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void describe(@AuthenticationPrincipal Caller caller, @PathVariable UUID id, InputStream body)
      throws IOException {
    caller.requireToBe(id);
    agents.describe(id, Bodies.json(body, Host.class));
  }

  @PostMapping(PREFIX + "/agents/{id}/lease")
  ResponseEntity<Assignment> lease(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @RequestParam(defaultValue = "0s") String wait)
      throws InterruptedException {
    caller.requireToBe(id);
    Duration limit = LongPolls.parse(wait);
    Optional<String> upgrade = agents.seen(id);
    leases.releaseHeldBy(id);
    if (upgrade.isPresent()) {
      throw Refusal.conflict(upgrade.get());
    }
    return queue
        .await(polls, limit, () -> leases.claim(id))
        .map(ResponseEntity::ok)
        .orElseGet(() -> ResponseEntity.noContent().build());
  }

  @PostMapping(PREFIX + "/assignments/{id}/attempts/{attempt}/heartbeat")
  Heartbeat.Reply heartbeat(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @PathVariable int attempt,
      InputStream body)
      throws IOException {
    return attempts.heartbeat(caller, id, attempt, Bodies.json(body, Heartbeat.class));
  }

  @PutMapping(PREFIX + "/assignments/{id}/attempts/{attempt}/batches/{number}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void storeBatch(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @PathVariable int attempt,
      @PathVariable int number,
      InputStream body)
      throws IOException {
    attempts.store(caller, id, attempt, number, Bodies.json(body, Batch.class));
  }

  @GetMapping("/agents")
  ResponseEntity<String> page() {
    return Html.page("agents", "Agents", agents.all());
  }

  @PostMapping("/agents/{id}/draining")
  ResponseEntity<String> setDrainingFromPage(
      @PathVariable UUID id, @RequestParam boolean draining) {
    agents.setDraining(id, draining);
    return Html.seeOther("/agents");
  }
}
