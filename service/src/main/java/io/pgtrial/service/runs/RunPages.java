package io.pgtrial.service.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Page;
import io.pgtrial.api.document.InputError;
import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.api.run.Run;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.web.Paging;
import io.pgtrial.service.web.Parameters;
import io.pgtrial.service.web.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class RunPages {
  private static final int PAGE_SIZE = 50;

  /** The filter's fields are as they were typed. */
  public record Listing(Page<Run> runs, String label, String status, String since) {
    public boolean isFiltered() {
      return !(label + status + since).isEmpty();
    }
  }

  /** A plan being written, and all that is wrong with it. */
  public record Draft(String plan, List<InputError> errors) {}

  public static final List<String> EXAMPLES =
      List.of("quickstart", "upgrade-explained", "tuning", "capacity/plan");

  private final Runs runs;
  private final RunCloser closer;

  RunPages(Runs runs, RunCloser closer) {
    this.runs = runs;
    this.closer = closer;
  }

  @GetMapping("/runs")
  ResponseEntity<String> list(
      @RequestParam(defaultValue = "") String label,
      @RequestParam(defaultValue = "") String status,
      @RequestParam(defaultValue = "") String since,
      @RequestParam @Nullable String cursor) {
    RunFilter filter =
        RunFilter.parse(
            Parameters.typedLabel(label),
            status.isEmpty() ? null : status,
            since.isEmpty() ? null : since);
    return Html.page(
        "runs",
        "Runs",
        new Listing(runs.list(filter, Paging.of(cursor, PAGE_SIZE)), label, status, since));
  }

  @GetMapping("/runs/new")
  ResponseEntity<String> draft(
      @RequestParam(defaultValue = "quickstart") String example, @RequestParam @Nullable UUID from)
      throws IOException {
    if (!EXAMPLES.contains(example)) {
      throw Refusal.notFound("example", example);
    }
    String plan =
        from != null
            ? runs.planText(runs.get(from).id())
            : new ClassPathResource("examples/" + example + ".yaml")
                .getContentAsString(UTF_8)
                .replaceFirst("^# yaml-language-server.*\n#\n", "");
    return Html.page("newRun", "New run", new Draft(plan, List.of()));
  }

  @PostMapping("/runs")
  ResponseEntity<String> submit(
      @AuthenticationPrincipal Caller caller, @RequestParam(defaultValue = "") String plan) {
    // A browser sends every line's end as CRLF.
    String text = plan.replace("\r\n", "\n");
    try {
      return Html.seeOther("/runs/" + runs.submit(text, null, caller).id());
    } catch (InvalidDocument invalid) {
      return Html.page("newRun", "New run", new Draft(text, invalid.errors()));
    } catch (Refusal refusal) {
      return Html.page(
          "newRun",
          "New run",
          new Draft(
              text, List.of(new InputError("", null, null, requireNonNull(refusal.getMessage())))));
    }
  }

  @PostMapping("/runs/{id}/again")
  ResponseEntity<String> again(@AuthenticationPrincipal Caller caller, @PathVariable UUID id) {
    return submit(caller, runs.planText(runs.get(id).id()));
  }

  @PostMapping("/runs/{id}/cancel")
  ResponseEntity<String> cancel(@AuthenticationPrincipal Caller caller, @PathVariable UUID id)
      throws InterruptedException {
    caller.requireToOwn(runs.get(id));
    closer.cancel(id);
    return Html.seeOther("/runs/" + id);
  }
}
