package io.pgtrial.service.imports;

import io.pgtrial.api.history.Import;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.web.Routes;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(Routes.PREFIX)
class ImportRoutes {
  private final Imports imports;

  ImportRoutes(Imports imports) {
    this.imports = imports;
  }

  @PostMapping("/imports")
  Import.Result store(@AuthenticationPrincipal Caller caller, @RequestBody Import request) {
    return imports.store(request, caller);
  }
}
