package io.pgtrial.service.capacity;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Json;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.api.run.Slo;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.report.CapacityOutline;
import io.pgtrial.report.Charts;
import io.pgtrial.report.Markdown;
import io.pgtrial.report.Outline;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.requests.Bodies;
import io.pgtrial.service.requests.Parameters;
import io.pgtrial.service.routing.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

@RestController
record CapacityRoutes(Planner planner, Capacities capacities) {

  @PutMapping(Routes.PREFIX + "/capacity")
  CapacityReport replace(@AuthenticationPrincipal Caller caller, InputStream body)
      throws IOException {
    planner.replace(Bodies.text(body), caller);
    return planner.report();
  }

  @GetMapping("/capacity")
  ResponseEntity<String> page() {
    return Html.page("capacity", "Capacity", charts(planner.report()));
  }

  @GetMapping(Routes.PREFIX + "/capacity")
  ResponseEntity<String> report(@RequestParam(defaultValue = "json") String format) {
    CapacityReport.Format chosen = Parameters.word("format", CapacityReport.Format.class, format);
    CapacityReport report = planner.report();
    String body =
        switch (chosen) {
          case JSON -> Json.write(report);
          case HTML -> Html.file("capacity", "Capacity", charts(report));
          case MARKDOWN ->
              Markdown.of(
                  CapacityOutline.of(report, Outline.Medium.COMMENT, Charts.NONE),
                  ServletUriComponentsBuilder.fromCurrentContextPath().toUriString());
          case CSV -> CapacityFiles.csv(report);
        };
    String type = ReportFormat.valueOf(chosen.name()).contentType();
    return ResponseEntity.ok().contentType(MediaType.parseMediaType(type)).body(body);
  }

  /**
   * Adds the measurements behind the services most at risk. Where runs overlap, the latest one
   * counts.
   */
  private CapacityCharts charts(CapacityReport report) {
    Map<Map.Entry<VariantKey, Slo>, Capacity> latest = new LinkedHashMap<>();
    report.services().stream()
        .limit(CapacityCharts.MOST_SERVICES)
        .map(CapacityReport.Service::current)
        .filter(now -> now.runId() != null)
        .sorted(comparing(now -> requireNonNull(now.measuredAt())))
        .map(now -> requireNonNull(now.runId()))
        .distinct()
        .flatMap(run -> capacities.of(run).stream())
        .forEach(each -> latest.put(Map.entry(each.variantKey(), each.slo()), each));
    return new CapacityCharts(report, List.copyOf(latest.values()));
  }
}
