package io.pgtrial.service.capacity;

import io.pgtrial.api.Json;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.web.Bodies;
import io.pgtrial.service.web.Parameters;
import io.pgtrial.service.web.Routes;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

@RestController
@RequestMapping(Routes.PREFIX)
class CapacityRoutes {
  private final Planner planner;

  CapacityRoutes(Planner planner) {
    this.planner = planner;
  }

  @PutMapping("/capacity")
  CapacityReport replace(@AuthenticationPrincipal Caller caller, InputStream body)
      throws IOException {
    return planner.replace(Bodies.text(body), caller);
  }

  @GetMapping("/capacity")
  ResponseEntity<String> report(@RequestParam(defaultValue = "json") String format) {
    CapacityReport.Format chosen = Parameters.word("format", CapacityReport.Format.class, format);
    CapacityReport report = planner.report();
    return switch (chosen) {
      case JSON -> Bodies.answer(ReportFormat.JSON, Json.write(report));
      case MARKDOWN ->
          Bodies.answer(
              ReportFormat.MARKDOWN,
              CapacityFiles.markdown(
                  report, ServletUriComponentsBuilder.fromCurrentContextPath().toUriString()));
      case CSV -> Bodies.answer(ReportFormat.CSV, CapacityFiles.csv(report));
    };
  }
}
