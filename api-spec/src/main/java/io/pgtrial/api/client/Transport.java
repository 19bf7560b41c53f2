package io.pgtrial.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Sends requests to the API with a token. Every failure is a {@link ServiceException}. */
record Transport(HttpClient http, URI server, String token) {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** How long an answer may take, on top of any wait that the request asks for. */
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  static Transport to(URI server, String token) {
    HttpClient.Builder http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    Trust.fromEnvironment().ifPresent(http::sslContext);
    return new Transport(http.build(), server, token);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  static String query(List<Map.Entry<String, String>> parameters) {
    return parameters.stream()
        .map(each -> each.getKey() + "=" + encode(each.getValue()))
        .collect(joining("&", "?", ""));
  }

  HttpRequest.Builder get(String path) {
    return HttpRequest.newBuilder(
            URI.create(server.toString().replaceFirst("/+$", "") + "/api/v1" + path))
        .header("Authorization", "Bearer " + token)
        .timeout(TIMEOUT);
  }

  HttpRequest.Builder request(String method, String path, String json) {
    HttpRequest.Builder request =
        get(path).method(method, HttpRequest.BodyPublishers.ofString(json));
    return json.isEmpty() ? request : request.header("Content-Type", "application/json");
  }

  <T> T read(HttpRequest.Builder request, Class<T> type) {
    return Json.read(send(request), type);
  }

  <T> Page<T> page(String path, Class<T> type) {
    return Json.MAPPER.readValue(
        send(get(path)), Json.MAPPER.getTypeFactory().constructParametricType(Page.class, type));
  }

  /** Every page's items. */
  <T> List<T> all(String path, List<Map.Entry<String, String>> parameters, Class<T> type) {
    String first = path + query(parameters) + (parameters.isEmpty() ? "" : "&") + "limit=1000";
    Page<T> page = page(first, type);
    List<T> items = new ArrayList<>(page.items());
    while (page.nextCursor() != null) {
      page = page(first + "&cursor=" + encode(page.nextCursor()), type);
      items.addAll(page.items());
    }
    return items;
  }

  String send(HttpRequest.Builder request) {
    HttpResponse<String> response = exchange(request.build());
    int status = response.statusCode();
    if (status / 100 == 2) {
      return response.body();
    }
    Duration retryAfter =
        Duration.ofSeconds(
            response
                .headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,3}"))
                .map(Long::valueOf)
                .orElse(0L));
    throw response
            .headers()
            .firstValue("Content-Type")
            .orElse("")
            .startsWith("application/problem+json")
        ? new ServiceException(Json.read(response.body(), Problem.class), retryAfter)
        : new ServiceException(
            status, response.uri() + " answered with HTTP status " + status, retryAfter);
  }

  private HttpResponse<String> exchange(HttpRequest request) {
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof CertificateException) {
          throw ServiceException.untrusted(
              "the certificate of %s is not trusted: %s. For a private authority, set %s."
                  .formatted(server, cause.getMessage(), Trust.VARIABLE));
        }
      }
      throw ServiceException.noAnswer(
          "no answer from "
              + server
              + ": "
              + (e instanceof ConnectException ? "cannot connect" : e));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw ServiceException.noAnswer("interrupted while calling " + server);
    }
  }

  @Override
  public String toString() {
    return server.toString();
  }
}
