package io.pgtrial.service.fleet;

import io.pgtrial.service.html.Html;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
record AgentPages(Agents agents) {

  @GetMapping("/agents")
  ResponseEntity<String> list() {
    return Html.page("agents", "Agents", agents.all());
  }

  @PostMapping("/agents/{id}/draining")
  ResponseEntity<String> setDraining(@PathVariable UUID id, @RequestParam boolean draining) {
    agents.setDraining(id, draining);
    return Html.seeOther("/agents");
  }
}
