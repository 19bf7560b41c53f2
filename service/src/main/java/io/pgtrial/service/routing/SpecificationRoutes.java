package io.pgtrial.service.routing;

import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(Routes.PREFIX)
class SpecificationRoutes {
  @GetMapping(path = "/openapi.yaml", produces = MediaType.APPLICATION_YAML_VALUE)
  Resource specification() {
    return new ClassPathResource("api-spec/openapi.yaml");
  }

  @GetMapping(path = "/plan.schema.json", produces = MediaType.APPLICATION_JSON_VALUE)
  Resource planSchema() {
    return new ClassPathResource("api-spec/plan.schema.json");
  }

  @GetMapping(path = "/docs", produces = MediaType.TEXT_HTML_VALUE)
  Resource page() {
    return new ClassPathResource("pages/docs.html");
  }
}
