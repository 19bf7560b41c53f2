package io.pgtrial.service.reports;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.web.Bodies;
import io.pgtrial.service.web.Parameters;
import io.pgtrial.service.web.Refusal;
import io.pgtrial.service.web.Routes;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ReportRoutes {
  private final Reports reports;
  private final Recomparisons recomparisons;
  private final RunViews views;

  ReportRoutes(Reports reports, Recomparisons recomparisons, RunViews views) {
    this.views = views;
    this.reports = reports;
    this.recomparisons = recomparisons;
  }

  @GetMapping("/runs/{id}")
  ResponseEntity<String> page(@PathVariable UUID id) {
    RunView view = views.of(reports.of(id));
    return Html.page("run", view.report().name(), view);
  }

  @GetMapping(Routes.PREFIX + "/runs/{id}/report")
  ResponseEntity<String> report(
      @PathVariable UUID id, @RequestParam(defaultValue = "json") String format) {
    ReportFormat chosen = Parameters.word("format", ReportFormat.class, format);
    Report report = reports.of(id);
    return Bodies.answer(
        chosen,
        switch (chosen) {
          case JSON -> Json.write(report);
          case HTML -> Html.file("run", report.name(), views.of(report));
          case MARKDOWN -> MarkdownReport.of(report);
          case JUNIT -> JunitReport.of(report);
          case CSV -> CsvReport.verdicts(report);
          case TRIALS_CSV -> CsvReport.trials(report);
        });
  }

  @GetMapping(Routes.PREFIX + "/runs/{id}/comparisons")
  Recomparison compare(
      @PathVariable UUID id,
      @RequestParam @Nullable String baseline,
      @RequestParam("baseline_run") @Nullable UUID baselineRun) {
    if (baseline != null && baselineRun == null) {
      return recomparisons.within(id, baseline);
    }
    if (baseline == null && baselineRun != null) {
      return recomparisons.between(baselineRun, id);
    }
    throw Refusal.badRequest("give either baseline, a variant of this run, or baseline_run");
  }
}
