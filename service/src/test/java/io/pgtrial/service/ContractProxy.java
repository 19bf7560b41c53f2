package io.pgtrial.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Stands between a real client and the service, on loopback, and checks all that passes. */
public final class ContractProxy implements AutoCloseable {
  private static final List<String> FORWARDED =
      List.of("Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID", "Accept");

  private final Contract contract = new Contract();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Queue<String> violations = new ConcurrentLinkedQueue<>();
  private final Set<String> succeeded = ConcurrentHashMap.newKeySet();
  private final URI service;
  private final HttpServer server;

  public ContractProxy(URI service) throws IOException {
    this.service = service;
    this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::forward);
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Those since the last call. */
  public List<String> takeViolations() {
    return Stream.generate(violations::poll).takeWhile(Objects::nonNull).toList();
  }

  /** The operations that have had a successful answer. */
  public Set<String> succeeded() {
    return succeeded;
  }

  @Override
  public void close() {
    server.stop(0);
    client.shutdownNow();
  }

  private void forward(HttpExchange incoming) throws IOException {
    try (incoming) {
      byte[] body = incoming.getRequestBody().readAllBytes();
      String method = incoming.getRequestMethod();
      URI uri = incoming.getRequestURI();
      HttpRequest.Builder request =
          HttpRequest.newBuilder(service.resolve(uri))
              .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
      for (String name : FORWARDED) {
        incoming
            .getRequestHeaders()
            .getOrDefault(name, List.of())
            .forEach(value -> request.header(name, value));
      }
      HttpResponse<byte[]> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());

      violations.addAll(
          contract.violations(
              new Contract.Exchange(
                  method,
                  uri,
                  new String(body, UTF_8),
                  response.statusCode(),
                  response.headers().map(),
                  new String(response.body(), UTF_8))));
      contract
          .operationOf(method, uri)
          .filter(_ -> response.statusCode() < 300)
          .ifPresent(succeeded::add);

      for (String name : List.of("Content-Type", "Location", "Retry-After", "WWW-Authenticate")) {
        response
            .headers()
            .firstValue(name)
            .ifPresent(value -> incoming.getResponseHeaders().set(name, value));
      }
      incoming.sendResponseHeaders(
          response.statusCode(), response.body().length == 0 ? -1 : response.body().length);
      incoming.getResponseBody().write(response.body());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
