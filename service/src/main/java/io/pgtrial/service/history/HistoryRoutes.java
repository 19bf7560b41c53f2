package io.pgtrial.service.history;

import static io.pgtrial.service.routing.Routes.PREFIX;

import io.pgtrial.api.Page;
import io.pgtrial.api.history.Acceptance;
import io.pgtrial.api.history.History;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.html.Frame;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.requests.Parameters;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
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
record HistoryRoutes(Histories histories, Acceptances acceptances) {
  /** The most points in one reply, over all of its series. */
  private static final int MAX_POINTS = 10_000;

  private static final int SERIES_ON_A_PAGE = 20;

  @GetMapping(PREFIX + "/history")
  Page<History> list(
      HttpServletRequest request,
      @RequestParam @Nullable String plan,
      @RequestParam @Nullable String workload,
      @RequestParam @Nullable String scenario,
      @RequestParam @Nullable String variant,
      @RequestParam @Nullable String host,
      @RequestParam(defaultValue = "100") int points,
      @RequestParam @Nullable String cursor,
      @RequestParam @Nullable Integer limit) {
    if (points < 1 || points > MAX_POINTS) {
      throw Refusal.badRequest("points must be from 1 to " + MAX_POINTS + ", found " + points);
    }
    Paging asked = Paging.of(cursor, limit);
    return histories.list(
        new Histories.Filter(
            plan, workload, scenario, variant, host, Parameters.labels(request), points),
        new Paging(asked.after(), Math.min(asked.limit(), MAX_POINTS / points)));
  }

  @PutMapping(PREFIX + "/runs/{id}/acceptance")
  Acceptance accept(@AuthenticationPrincipal Caller caller, @PathVariable UUID id) {
    return acceptances.accept(id, caller);
  }

  @DeleteMapping(PREFIX + "/runs/{id}/acceptance")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void withdrawAcceptance(@AuthenticationPrincipal Caller caller, @PathVariable UUID id) {
    acceptances.withdraw(id, caller);
  }

  @GetMapping("/history")
  ResponseEntity<String> page(
      @RequestParam(defaultValue = "") String plan,
      @RequestParam(defaultValue = "") String label,
      @RequestParam @Nullable String cursor) {
    Map<String, String> labels = Parameters.typedLabels(label);
    var filter =
        new Histories.Filter(
            plan.isEmpty() ? null : plan, null, null, null, null, labels, HistoryListing.POINTS);
    Page<History> series = histories.list(filter, Paging.of(cursor, SERIES_ON_A_PAGE));
    return Html.page(
        "history", "History", new HistoryListing(histories.plans(), plan, label, series));
  }

  @PostMapping("/runs/{id}/acceptance")
  ResponseEntity<String> acceptFromPage(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @RequestParam boolean accepted,
      @RequestParam(defaultValue = "") String plan) {
    if (accepted) {
      acceptances.accept(id, caller);
    } else {
      acceptances.withdraw(id, caller);
    }
    return Html.seeOther(Frame.pathWith("/history", "plan", plan));
  }
}
