package io.pgtrial.service.html;

import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.service.routing.Routes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * Renders a template, which takes a {@link Frame} and a model. jte escapes every value for where it
 * stands.
 */
public final class Html {
  private static final TemplateEngine ENGINE =
      TemplateEngine.createPrecompiled(gg.jte.ContentType.Html);
  private static final MediaType TYPE = MediaType.parseMediaType(ReportFormat.HTML.contentType());

  /** Should any escaping fail, a page still runs no script but the service's own. */
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

  private Html() {}

  public static ResponseEntity<String> page(String template, String title, Object model) {
    return page(HttpStatus.OK, template, title, model);
  }

  public static ResponseEntity<String> page(
      HttpStatus status, String template, String title, Object model) {
    HttpServletRequest request = request();
    String csrfToken =
        request.getAttribute(CsrfToken.class.getName()) instanceof CsrfToken token
            ? token.getToken()
            : "";
    Frame frame = new Frame(title, Routes.pathOf(request), visitor(), csrfToken, false);
    return ResponseEntity.status(status)
        .contentType(TYPE)
        .header("Content-Security-Policy", POLICY)
        .body(render(template, frame, model));
  }

  /** Renders a page as one file that needs no network. */
  public static String file(String template, String title, Object model) {
    return render(template, new Frame(title, "", null, "", true), model);
  }

  /** Redirects after a form, so that reloading the page does not send the form again. */
  public static ResponseEntity<String> seeOther(String path) {
    return ResponseEntity.status(HttpStatus.SEE_OTHER)
        .header(HttpHeaders.LOCATION, Frame.link(path))
        .build();
  }

  /** Redirects from a servlet filter, which returns no entity. */
  public static void seeOther(
      HttpServletRequest request, HttpServletResponse response, String path) {
    response.setStatus(HttpStatus.SEE_OTHER.value());
    response.setHeader(HttpHeaders.LOCATION, request.getContextPath() + path);
  }

  public static HttpServletRequest request() {
    return ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes())
        .getRequest();
  }

  private static String render(String template, Frame frame, Object model) {
    StringOutput output = new StringOutput();
    ENGINE.render(template + ".jte", Map.of("frame", frame, "model", model), output);
    return Texts.visible(output.toString());
  }

  private static Frame.@Nullable Visitor visitor() {
    Authentication signedIn = SecurityContextHolder.getContext().getAuthentication();
    if (!(signedIn instanceof UsernamePasswordAuthenticationToken)) {
      return null;
    }
    Set<String> roles = AuthorityUtils.authorityListToSet(signedIn.getAuthorities());
    boolean admin = roles.contains(Role.ADMIN.toString());
    return new Frame.Visitor(
        signedIn.getName(), admin || roles.contains(Role.SUBMITTER.toString()), admin);
  }
}
