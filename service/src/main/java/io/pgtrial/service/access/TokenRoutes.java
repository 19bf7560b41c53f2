package io.pgtrial.service.access;

import io.pgtrial.api.Page;
import io.pgtrial.api.access.Token;
import io.pgtrial.service.requests.Bodies;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.routing.Routes;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(Routes.PREFIX)
record TokenRoutes(Tokens tokens) {

  @PostMapping("/tokens")
  @ResponseStatus(HttpStatus.CREATED)
  Token.Issued create(InputStream body) throws IOException {
    return tokens.issue(Bodies.json(body, Token.Request.class));
  }

  @GetMapping("/tokens")
  Page<Token> list(@RequestParam @Nullable String cursor, @RequestParam @Nullable Integer limit) {
    return tokens.list(Paging.of(cursor, limit));
  }

  @DeleteMapping("/tokens/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void revoke(@PathVariable String name) {
    tokens.revoke(name);
  }
}
