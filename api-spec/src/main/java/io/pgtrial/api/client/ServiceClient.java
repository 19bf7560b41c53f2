package io.pgtrial.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Enrolment;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.agent.Look;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.api.run.Run;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

/** Calls the routes of {@code openapi.yaml}. Every failure is a {@link ServiceException}. */
public final class ServiceClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** How long an answer may take, on top of any wait that the request asks for. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final HttpClient http;
  private final URI server;
  private final String token;

  public ServiceClient(URI server, String token) {
    this(
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build(),
        server,
        token);
  }

  private ServiceClient(HttpClient http, URI server, String token) {
    this.http = http;
    this.server = server;
    this.token = token;
  }

  public ServiceClient withToken(String other) {
    return new ServiceClient(http, server, other);
  }

  /** Starts a run. Repeating the call with the same key gives the same run. */
  public Run submit(String planJson, String idempotencyKey) {
    return Json.read(
        send(request("POST", "/runs", planJson).header("Idempotency-Key", idempotencyKey)),
        Run.class);
  }

  /** The run, once it has ended or the wait is over. */
  public Run run(String id, Duration wait) {
    String path = "/runs/" + encode(id) + "?wait=" + wait.toMillis() + "ms";
    return Json.read(send(get(path).timeout(TIMEOUT.plus(wait))), Run.class);
  }

  /** Newest first. The parameters are those of {@code GET /runs}. */
  public Page<Run> runs(List<Map.Entry<String, String>> parameters) {
    String query =
        parameters.stream()
            .map(each -> each.getKey() + "=" + encode(each.getValue()))
            .collect(joining("&"));
    return Json.MAPPER.readValue(send(get("/runs?" + query)), new TypeReference<Page<Run>>() {});
  }

  public Run cancel(String id) {
    return Json.read(send(request("POST", "/runs/" + encode(id) + "/cancel", "")), Run.class);
  }

  /** The report as the service wrote it, with any fields that this client does not know. */
  public JsonNode report(String id) {
    return Json.MAPPER.readTree(send(get("/runs/" + encode(id) + "/report")));
  }

  public String report(String id, ReportFormat format) {
    return send(get("/runs/" + encode(id) + "/report?format=" + format));
  }

  /** A run's variants against another of them. */
  public Recomparison compareWithin(String id, String baseline) {
    return Json.read(
        send(get("/runs/" + encode(id) + "/comparisons?baseline=" + encode(baseline))),
        Recomparison.class);
  }

  /** A run against an earlier one, unpaired. */
  public Recomparison compareRuns(String baselineId, String id) {
    return Json.read(
        send(get("/runs/" + encode(id) + "/comparisons?baseline_run=" + encode(baselineId))),
        Recomparison.class);
  }

  public Enrolment enrol(Host host) {
    return Json.read(send(request("POST", "/agents", Json.write(host))), Enrolment.class);
  }

  public void describe(UUID agent, Host host) {
    send(request("PUT", "/agents/" + agent + "/host", Json.write(host)));
  }

  /** Waits for work. Asking gives up any assignment that the agent still holds. */
  public Optional<Assignment> lease(UUID agent, Duration wait) {
    String path = "/agents/" + agent + "/lease?wait=" + wait.toMillis() + "ms";
    return Optional.of(send(request("POST", path, "").timeout(TIMEOUT.plus(wait))))
        .filter(body -> !body.isEmpty())
        .map(body -> Json.read(body, Assignment.class));
  }

  public Heartbeat.Reply heartbeat(Assignment assignment, Heartbeat heartbeat, Duration timeout) {
    String path = attempt(assignment.id(), assignment.attempt()) + "/heartbeat";
    return Json.read(
        send(request("POST", path, Json.write(heartbeat)).timeout(timeout)), Heartbeat.Reply.class);
  }

  /** Sends a {@link Batch}. Repeating the call changes nothing. */
  public void storeBatch(UUID assignment, int attempt, int number, String batchJson) {
    send(request("PUT", attempt(assignment, attempt) + "/batches/" + number, batchJson));
  }

  /** Whether the run may stop after a round. The round's batches must have been stored. */
  public Look look(Assignment assignment, int round) {
    return Json.read(
        send(get(attempt(assignment.id(), assignment.attempt()) + "/looks/" + round)), Look.class);
  }

  private static String attempt(UUID assignment, int attempt) {
    return "/assignments/" + assignment + "/attempts/" + attempt;
  }

  private HttpRequest.Builder get(String path) {
    return HttpRequest.newBuilder(
            URI.create(server.toString().replaceFirst("/+$", "") + "/api/v1" + path))
        .header("Authorization", "Bearer " + token)
        .timeout(TIMEOUT);
  }

  private HttpRequest.Builder request(String method, String path, String json) {
    HttpRequest.Builder request =
        get(path).method(method, HttpRequest.BodyPublishers.ofString(json));
    return json.isEmpty() ? request : request.header("Content-Type", "application/json");
  }

  private String send(HttpRequest.Builder request) {
    HttpResponse<String> response;
    try {
      response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      String cause = e instanceof ConnectException ? "cannot connect" : e.toString();
      throw new ServiceException("no answer from " + server + ": " + cause, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServiceException("interrupted while calling " + server, e);
    }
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
    if (response
        .headers()
        .firstValue("Content-Type")
        .orElse("")
        .startsWith("application/problem+json")) {
      Problem problem = Json.read(response.body(), Problem.class);
      throw new ServiceException(
          status, problem.detail(), requireNonNullElse(problem.errors(), List.of()), retryAfter);
    }
    throw new ServiceException(
        status, response.uri() + " answered with HTTP status " + status, List.of(), retryAfter);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
