package io.pgtrial.service.access;

import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.SignInLink;
import io.pgtrial.launch.Secrets;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.web.Refusal;
import io.pgtrial.service.web.Routes;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseCookie;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class SignInPages {
  static final String PATH = "/sign-in";

  /** The page to go on to, and why the last try failed. */
  public record Form(String next, @Nullable String error) {}

  private final Tokens tokens;
  private final Sessions sessions;

  SignInPages(Tokens tokens, Sessions sessions) {
    this.tokens = tokens;
    this.sessions = sessions;
  }

  @PostMapping(Routes.PREFIX + "/sign-in-links")
  @ResponseStatus(HttpStatus.CREATED)
  SignInLink link(@AuthenticationPrincipal Caller caller) {
    return new SignInLink(
        PATH + "?code=" + sessions.open(caller, true), Instant.now().plus(Sessions.LINK_LIFE));
  }

  @GetMapping(PATH)
  ResponseEntity<String> form(
      @RequestParam(defaultValue = "/runs") String next, @RequestParam @Nullable String code) {
    if (code == null) {
      return Html.page("signIn", "Sign in", new Form(next, null));
    }
    return signIn(
        next,
        () ->
            sessions
                .token(code, true)
                .orElseThrow(
                    () ->
                        new Refusal(
                            HttpStatus.UNAUTHORIZED,
                            "this link has expired; pgtrial sign-in prints a new one")));
  }

  @PostMapping(PATH)
  ResponseEntity<String> withToken(
      @RequestParam(defaultValue = "/runs") String next,
      @RequestParam(defaultValue = "") String token) {
    return signIn(next, () -> Secrets.sha256(token.strip()));
  }

  @PostMapping("/sign-out")
  ResponseEntity<String> signOut(
      @CookieValue(name = Sessions.COOKIE, defaultValue = "") String session) {
    sessions.close(session);
    return withCookie(PATH, "", Duration.ZERO);
  }

  private ResponseEntity<String> signIn(String next, Supplier<String> tokenSha256) {
    try {
      Caller caller = tokens.owner(tokenSha256.get());
      if (caller.role() == Role.AGENT) {
        throw new Refusal(HttpStatus.FORBIDDEN, "an agent's token cannot sign in");
      }
      // Only a path of this service, or the form could send someone elsewhere.
      return withCookie(
          next.matches("/\\w[\\w/?&=%.+*:-]*") ? next : "/runs",
          sessions.open(caller, false),
          Sessions.LIFE);
    } catch (Refusal refusal) {
      return Html.page(
          HttpStatus.UNAUTHORIZED, "signIn", "Sign in", new Form(next, refusal.getMessage()));
    }
  }

  private static ResponseEntity<String> withCookie(String path, String session, Duration life) {
    ResponseCookie cookie =
        ResponseCookie.from(Sessions.COOKIE, session)
            .httpOnly(true)
            .sameSite("Lax")
            .secure(Html.request().isSecure())
            .path("/")
            .maxAge(life)
            .build();
    return ResponseEntity.status(HttpStatus.SEE_OTHER)
        .header(HttpHeaders.LOCATION, path)
        .header(HttpHeaders.SET_COOKIE, cookie.toString())
        .build();
  }
}
