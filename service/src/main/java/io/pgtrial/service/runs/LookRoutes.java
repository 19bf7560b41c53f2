package io.pgtrial.service.runs;

import io.pgtrial.api.agent.Look;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.fleet.Attempts;
import io.pgtrial.service.routing.Routes;
import java.util.UUID;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Serves agents' requests for an interim analysis, the one part of their protocol that needs a
 * run's statistics.
 */
@RestController
@RequestMapping(Routes.PREFIX)
record LookRoutes(Attempts attempts, Settlement settlement) {

  @GetMapping("/assignments/{id}/attempts/{attempt}/looks/{round}")
  Look look(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @PathVariable int attempt,
      @PathVariable int round) {
    return settlement.look(attempts.runFinishedUpTo(caller, id, attempt, round), id, round);
  }
}
