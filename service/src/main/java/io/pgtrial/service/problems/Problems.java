package io.pgtrial.service.problems;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.client.InputError;
import io.pgtrial.api.client.Problem;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.routing.Routes;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Turns every failure of a route into an RFC 9457 problem, or a page that says the same. */
@RestControllerAdvice
record Problems(ConfigurableApplicationContext context) {
  private static final Logger log = LoggerFactory.getLogger(Problems.class);

  @ExceptionHandler
  ResponseEntity<?> refused(Refusal refusal) {
    return answer(refusal, List.of(), HttpHeaders.EMPTY);
  }

  @ExceptionHandler
  ResponseEntity<?> invalidPlan(InvalidDocument invalid) {
    Refusal refusal = Refusal.badRequest("the document is not valid:\n" + invalid.getMessage());
    return answer(refusal, invalid.errors(), HttpHeaders.EMPTY);
  }

  @ExceptionHandler
  ResponseEntity<?> wrongType(MethodArgumentTypeMismatchException mismatch) {
    return problem(
        mismatch.getParameter().hasParameterAnnotation(PathVariable.class)
            ? HttpStatus.NOT_FOUND
            : HttpStatus.BAD_REQUEST,
        "\"%s\" is not a valid %s".formatted(mismatch.getValue(), mismatch.getName()));
  }

  @ExceptionHandler
  ResponseEntity<?> unreadableParameters(InvalidParameterException invalid) {
    return problem(
        HttpStatus.valueOf(invalid.getErrorCode()),
        "cannot read the parameters: " + invalid.getMessage());
  }

  @ExceptionHandler
  ResponseEntity<?> unstorableValue(DataIntegrityViolationException violation) {
    String message = String.valueOf(violation.getMostSpecificCause().getMessage());
    String cause = message.lines().findFirst().orElse("");
    return problem(
        HttpStatus.BAD_REQUEST, "the warehouse cannot take a value in this request: " + cause);
  }

  @ExceptionHandler
  ResponseEntity<?> unknownRoute(NoResourceFoundException missing) {
    return problem(
        HttpStatus.NOT_FOUND,
        "there is no route /%s; %s/docs lists them"
            .formatted(missing.getResourcePath(), Routes.PREFIX));
  }

  @ExceptionHandler({
    DataAccessResourceFailureException.class,
    TransientDataAccessException.class,
    RecoverableDataAccessException.class,
    TransactionException.class
  })
  ResponseEntity<?> warehouseDown(Exception failure) {
    // During shutdown, a request that outlasts the connection pool is expected.
    if (!context.isClosed()) {
      log.warn("the warehouse does not answer: {}", failure.getMessage());
    }
    return problem(HttpStatus.SERVICE_UNAVAILABLE, "the warehouse does not answer; try again");
  }

  @ExceptionHandler(AsyncRequestNotUsableException.class)
  void callerLeft() {
    log.debug("the caller closed the connection before the answer");
  }

  @ExceptionHandler
  ResponseEntity<?> other(Exception failure) {
    if (failure instanceof ErrorResponse response) {
      HttpStatus status = HttpStatus.valueOf(response.getStatusCode().value());
      String detail = String.valueOf(response.getBody().getDetail());
      return answer(new Refusal(status, detail), List.of(), response.getHeaders());
    }
    log.error("a request failed", failure);
    return problem(HttpStatus.INTERNAL_SERVER_ERROR, "the service failed; its log has the cause");
  }

  private static ResponseEntity<?> problem(HttpStatus status, String detail) {
    return answer(new Refusal(status, detail), List.of(), HttpHeaders.EMPTY);
  }

  private static ResponseEntity<?> answer(
      Refusal refusal, List<InputError> errors, HttpHeaders headers) {
    HttpStatus status = refusal.status;
    String detail = requireNonNull(refusal.getMessage());
    if (Routes.isForAPage(Html.request())) {
      return Html.page(status, "problem", status.getReasonPhrase(), detail);
    }
    ResponseEntity.BodyBuilder response = ResponseEntity.status(status).headers(headers);
    if (status == HttpStatus.TOO_MANY_REQUESTS || status == HttpStatus.SERVICE_UNAVAILABLE) {
      // The delay is random, so that clients that were refused together do not come back together.
      response.header(
          HttpHeaders.RETRY_AFTER, String.valueOf(ThreadLocalRandom.current().nextInt(1, 4)));
    }
    return response
        .contentType(MediaType.APPLICATION_PROBLEM_JSON)
        .body(new Problem(refusal.type, status.getReasonPhrase(), status.value(), detail, errors));
  }
}
