package io.pgtrial.api.client;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.run.ReportFormat;
import java.lang.reflect.RecordComponent;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/**
 * Tells the service's replies from those of a proxy, a sign-in portal or another program on its
 * port. Only the reply that a route promises is a success, and only the service's own problem
 * document is a refusal. Each method throws a {@link ServiceException} for anything else.
 */
final class Replies {
  private static final int NO_CONTENT = 204;

  /** The title of every HTML file that the service writes ends in this text. */
  private static final String OWN_PAGE = "· pgtrial</title>";

  private Replies() {}

  static boolean isEmpty(HttpResponse<String> response) {
    return response.statusCode() == NO_CONTENT;
  }

  static HttpResponse<String> empty(HttpResponse<String> response) {
    if (!isEmpty(response)) {
      throw failure(response);
    }
    return response;
  }

  static <T> T record(HttpResponse<String> response, Class<T> type) {
    return Replies.<T>parse(text(response, ReportFormat.JSON), Json.MAPPER.constructType(type))
        .orElseThrow(() -> failure(response));
  }

  static <T> Page<T> page(HttpResponse<String> response, Class<T> type) {
    return Replies.<Page<T>>parse(
            text(response, ReportFormat.JSON),
            Json.MAPPER.getTypeFactory().constructParametricType(Page.class, type))
        .orElseThrow(() -> failure(response));
  }

  static String text(HttpResponse<String> response, ReportFormat format) {
    boolean promised =
        response.statusCode() / 100 == 2
            && hasType(response, format.contentType().replaceFirst(";.*", ""));
    if (!promised || (format == ReportFormat.HTML && !response.body().contains(OWN_PAGE))) {
      throw failure(response);
    }
    return response.body();
  }

  /** Returns the reply's JSON object unchanged, after checking that it has this field. */
  static JsonNode tree(HttpResponse<String> response, String field) {
    return Optional.of(record(response, JsonNode.class))
        .filter(tree -> tree.has(field))
        .orElseThrow(() -> failure(response));
  }

  private static ServiceException failure(HttpResponse<String> response) {
    int status = response.statusCode();
    String seconds = response.headers().firstValue("Retry-After").orElse("");
    Duration retryAfter =
        Duration.ofSeconds(seconds.matches("\\d{1,3}") ? Long.parseLong(seconds) : 0);
    // Gateways write problem documents too, but without the service's list of errors.
    Optional<Problem> problem =
        status >= 400 && hasType(response, "application/problem+json")
            ? parse(response.body(), Json.MAPPER.constructType(Problem.class))
            : Optional.empty();
    if (problem.isPresent()) {
      return ServiceException.refusal(problem.get(), retryAfter);
    }
    String message =
        "%s answered with HTTP status %s, but not as pgtrial does; check the URL and any proxy in between"
            .formatted(response.uri(), status);
    return ServiceException.strayReply(status, message, retryAfter);
  }

  private static boolean hasType(HttpResponse<String> response, String type) {
    return response.headers().firstValue("Content-Type").orElse("").startsWith(type);
  }

  private static <T> Optional<T> parse(String json, JavaType type) {
    try {
      return Optional.ofNullable(Json.MAPPER.<@Nullable T>readValue(json, type))
          .filter(Replies::isComplete);
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  /** Unknown fields are ignored, so any JSON object would otherwise read as a record of nulls. */
  private static boolean isComplete(Object value) {
    if (!(value instanceof Record)) {
      return true;
    }
    try {
      for (RecordComponent part : value.getClass().getRecordComponents()) {
        if (part.getAccessor().invoke(value) == null
            && !part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          return false;
        }
      }
      return true;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the API's records are public", e);
    }
  }
}
