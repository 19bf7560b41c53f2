package io.pgtrial.service.nightly;

import io.pgtrial.service.access.Caller;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.requests.Paging;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
record NightlyPages(Schedules schedules, Channels channels) {

  @GetMapping("/schedules")
  ResponseEntity<String> schedules(
      @AuthenticationPrincipal Caller caller, @RequestParam @Nullable String cursor) {
    return Html.page("schedules", "Schedules", schedules.list(caller, cursor, null));
  }

  @PostMapping("/schedules/{name}/delete")
  ResponseEntity<String> deleteSchedule(
      @AuthenticationPrincipal Caller caller, @PathVariable String name) {
    schedules.delete(name, caller);
    return Html.seeOther("/schedules");
  }

  @GetMapping("/channels")
  ResponseEntity<String> channels(@RequestParam @Nullable String cursor) {
    return Html.page("channels", "Channels", channels.list(Paging.of(cursor, null)));
  }
}
