package io.pgtrial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Batch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands between an agent and the service, on loopback. It can fail, and it notes what was
 * acknowledged.
 */
final class Relay implements AutoCloseable {
  private static final Pattern BATCH =
      Pattern.compile(".*/assignments/([^/]+)/attempts/(\\d+)/batches/(\\d+)");

  /** Each as assignment/attempt/trial, and for samples /second too. */
  final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

  final AtomicBoolean losesNextReply = new AtomicBoolean();
  volatile boolean cut;

  /** The requests that the relay is yet to answer itself, as a proxy in trouble would. */
  final Set<Stray> strays = ConcurrentHashMap.newKeySet();

  /** The next request whose path has this part gets a page with this status. */
  record Stray(String pathPart, int status) {}

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI service;
  private final HttpServer server;

  Relay(URI service) throws IOException {
    this.service = service;
    this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::forward);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    client.shutdownNow();
  }

  /** An exception closes the agent's connection without an answer. */
  private void forward(HttpExchange incoming) throws IOException {
    byte[] body = incoming.getRequestBody().readAllBytes();
    if (cut) {
      throw new IOException("cut off");
    }
    for (Stray stray : List.copyOf(strays)) {
      if (incoming.getRequestURI().getPath().contains(stray.pathPart()) && strays.remove(stray)) {
        answer(
            incoming,
            stray.status(),
            Optional.of("text/html"),
            "<html>Please sign in</html>".getBytes(UTF_8));
        return;
      }
    }
    HttpRequest request =
        HttpRequest.newBuilder(service.resolve(incoming.getRequestURI()))
            .method(incoming.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
            .header("Authorization", incoming.getRequestHeaders().getFirst("Authorization"))
            .header("Content-Type", "application/json")
            .build();
    HttpResponse<byte[]> response =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    Matcher batch = BATCH.matcher(incoming.getRequestURI().getPath());
    if (batch.matches() && response.statusCode() == 204) {
      Batch stored = Json.read(new String(body, UTF_8), Batch.class);
      String attempt = batch.group(1) + "/" + batch.group(2) + "/";
      stored.trials().stream()
          .filter(trial -> trial.end() != null)
          .forEach(trial -> acknowledged.add(attempt + trial.number()));
      stored
          .samples()
          .forEach(sample -> acknowledged.add(attempt + sample.trial() + "/" + sample.second()));
      if (!stored.samples().isEmpty() && losesNextReply.getAndSet(false)) {
        throw new IOException("the reply is lost");
      }
    }
    answer(
        incoming,
        response.statusCode(),
        response.headers().firstValue("Content-Type"),
        response.body());
  }

  private static void answer(HttpExchange incoming, int status, Optional<String> type, byte[] body)
      throws IOException {
    try (incoming) {
      type.ifPresent(value -> incoming.getResponseHeaders().set("Content-Type", value));
      incoming.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      incoming.getResponseBody().write(body);
    }
  }
}
