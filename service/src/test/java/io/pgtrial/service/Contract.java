package io.pgtrial.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.pgtrial.api.Json;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Checks HTTP exchanges against {@code openapi.yaml}, more strictly: no undocumented field passes.
 */
public final class Contract {
  static final String PREFIX = "/api/v1";

  private static final Set<String> METHODS = Set.of("get", "put", "post", "delete", "patch");

  private final JsonNode document =
      new YAMLMapper().readTree(Contract.class.getResourceAsStream("/api-spec/openapi.yaml"));
  private final SchemaRegistry registry =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private final Map<JsonNode, Schema> schemas = new ConcurrentHashMap<>();

  /** One request and its response. */
  record Exchange(
      String method,
      URI uri,
      String requestBody,
      int status,
      Map<String, List<String>> headers,
      String body) {}

  /** Each as its method and path, such as {@code GET /runs/{id}}. */
  public Set<String> operations() {
    Set<String> operations = new TreeSet<>();
    document
        .get("paths")
        .forEachEntry(
            (path, item) ->
                item.propertyNames().stream()
                    .filter(METHODS::contains)
                    .forEach(
                        method -> operations.add(method.toUpperCase(Locale.ROOT) + " " + path)));
    return operations;
  }

  /** The operation that a request is for. Identifiers are whatever fills a path's segment. */
  Optional<String> operationOf(String method, URI uri) {
    String request =
        method
            + " "
            + uri.getRawPath().substring(Math.min(PREFIX.length(), uri.getRawPath().length()));
    return operations().stream()
        .filter(operation -> request.matches(operation.replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst();
  }

  /** What is wrong with an exchange. A request need only be right if the service accepted it. */
  List<String> violations(Exchange exchange) {
    Optional<String> name = operationOf(exchange.method(), exchange.uri());
    if (name.isEmpty()) {
      return exchange.status() < 400 ? List.of("undocumented route " + exchange.uri()) : List.of();
    }
    JsonNode item = document.get("paths").get(name.get().substring(name.get().indexOf(' ') + 1));
    JsonNode operation = item.get(exchange.method().toLowerCase(Locale.ROOT));
    List<String> violations = new ArrayList<>(responseViolations(operation, exchange));
    if (exchange.status() < 400) {
      violations.addAll(requestViolations(operation, exchange));
    }
    return violations.stream().map(violation -> name.get() + ": " + violation).toList();
  }

  private List<String> requestViolations(JsonNode operation, Exchange exchange) {
    List<String> violations = new ArrayList<>();
    Set<String> parameters =
        operation
            .path("parameters")
            .valueStream()
            .map(each -> resolve(each).get("name").asString())
            .collect(toSet());
    for (String parameter : requireNonNullElse(exchange.uri().getRawQuery(), "").split("&", -1)) {
      if (!parameter.isEmpty() && !parameters.contains(parameter.replaceFirst("=.*", ""))) {
        violations.add("undocumented parameter " + parameter);
      }
    }
    JsonNode schema =
        resolve(operation.path("requestBody")).at("/content/application~1json/schema");
    boolean bareText =
        operation.at("/requestBody/content").has("text/plain")
            && !exchange.requestBody().startsWith("{");
    if (!schema.isMissingNode() && !bareText) {
      String body = exchange.requestBody();
      violations.addAll(
          validate(
              schema,
              body.startsWith("{\"")
                  ? Json.MAPPER.readTree(body)
                  : new YAMLMapper().readTree(body)));
    } else if (!exchange.requestBody().isEmpty() && !operation.has("requestBody")) {
      violations.add("undocumented request body");
    }
    return violations;
  }

  private List<String> responseViolations(JsonNode operation, Exchange exchange) {
    JsonNode response = resolve(operation.get("responses").path(String.valueOf(exchange.status())));
    if (response.isMissingNode()) {
      return List.of("undocumented status " + exchange.status() + ": " + exchange.body());
    }
    for (String header : response.path("headers").propertyNames()) {
      if (!exchange.headers().containsKey(header)) {
        return List.of("missing header " + header);
      }
    }
    if (!response.has("content")) {
      return exchange.body().isEmpty() ? List.of() : List.of("undocumented response body");
    }
    String type =
        exchange
            .headers()
            .getOrDefault("Content-Type", List.of(""))
            .getFirst()
            .replaceFirst(";.*", "");
    JsonNode content = response.get("content").path(type);
    if (content.isMissingNode()) {
      return List.of("undocumented content type " + type);
    }
    return content.has("schema")
        ? validate(content.get("schema"), Json.MAPPER.readTree(exchange.body()))
        : List.of();
  }

  private List<String> validate(JsonNode schema, JsonNode value) {
    return schemas.computeIfAbsent(schema, this::compile).validate(value).stream()
        .map(Object::toString)
        .toList();
  }

  private Schema compile(JsonNode schema) {
    if (schema.path("$ref").asString("").equals("plan.schema.json")) {
      return registry.getSchema(Contract.class.getResourceAsStream("/api-spec/plan.schema.json"));
    }
    ObjectNode root = (ObjectNode) schema.deepCopy();
    root.set("$defs", document.at("/components/schemas").deepCopy());
    close(root);
    return registry.getSchema(root.toString().replace("#/components/schemas/", "#/$defs/"));
  }

  private static void close(JsonNode node) {
    if (node instanceof ObjectNode object
        && object.has("properties")
        && !object.has("additionalProperties")) {
      object.put("additionalProperties", false);
    }
    node.forEach(Contract::close);
  }

  private JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? document.at(node.get("$ref").asString().substring(1)) : node;
  }
}
