package io.pgtrial.agent.config;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.document.Documents;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.launch.DatabaseUrl;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An existing server that plans may name.
 *
 * @param url with the credentials of a role that may create roles and databases
 * @param control absent for a server that can only be connected to
 * @param allowedSettings those that plans may give this server although they can do it lasting harm
 * @param databases those that workloads query in place, each as the role of its URL
 * @param writable the names of those among them that plans may change
 */
public record TargetConfig(
    String name,
    DatabaseUrl url,
    @Nullable Control control,
    Set<String> allowedSettings,
    Map<String, DatabaseUrl> databases,
    Set<String> writable) {
  /** The journals of earlier releases lack the last parts. */
  public TargetConfig {
    allowedSettings = requireNonNullElse(allowedSettings, Set.of());
    databases = requireNonNullElse(databases, Map.of());
    writable = requireNonNullElse(writable, Set.of());
  }

  /** The server, as the role of its URL. */
  public Endpoint admin() {
    return endpoint(url);
  }

  /** A database that is queried in place, if there is one of that name. */
  public Optional<Endpoint> database(@Nullable String dataset) {
    return Optional.ofNullable(dataset).map(databases::get).map(TargetConfig::endpoint);
  }

  /** The server and each of its databases, as the role of each one's URL. */
  public List<Endpoint> logins() {
    return Stream.concat(Stream.of(url), databases.values().stream())
        .map(TargetConfig::endpoint)
        .toList();
  }

  private static Endpoint endpoint(DatabaseUrl url) {
    Map<String, String> credentials = url.credentials();
    return new Endpoint(
        url.jdbcUrl(),
        credentials.getOrDefault("user", ""),
        credentials.getOrDefault("password", ""),
        credentials.get("sslpassword"),
        Map.of(),
        null);
  }

  private static final List<String> KEYS =
      List.of(
          "url",
          "user",
          "password_file",
          "stop",
          "start",
          "include_file",
          "timeout",
          "allow_settings",
          "databases");
  private static final List<String> DATABASE_KEYS =
      List.of("url", "user", "password_file", "allow_writes");
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

  /**
   * How to restart the server with other settings. The commands are run by the shell.
   *
   * @param includeFile one that the server's configuration includes, and the agent may write
   * @param timeout for a command to end, and for the server to come up or go down after it
   */
  public record Control(String stop, String start, String includeFile, Duration timeout) {}

  static Optional<TargetConfig> read(String name, Field target, Path folder) {
    if (!target.expectKeys(KEYS)) {
      return Optional.empty();
    }
    Control control = null;
    if (Stream.of("stop", "start", "include_file").anyMatch(key -> target.get(key).isPresent())) {
      control =
          new Control(
              target.get("stop").required().text().orElse(""),
              target.get("start").required().text().orElse(""),
              folder.resolve(target.get("include_file").required().text().orElse("")).toString(),
              ValueType.POSITIVE_DURATION.read(target.get("timeout")).orElse(DEFAULT_TIMEOUT));
    }
    Map<String, DatabaseUrl> databases = new TreeMap<>();
    Set<String> writable = new TreeSet<>();
    for (String dataset : target.get("databases").entries().keySet()) {
      Field database = target.get("databases").get(dataset);
      boolean hasKeys =
          database.node() instanceof Node.Mapping && database.expectKeys(DATABASE_KEYS);
      login(hasKeys ? database.get("url") : database, database, folder)
          .ifPresent(url -> databases.put(dataset, url));
      if (hasKeys && database.get("allow_writes").flag().orElse(false)) {
        writable.add(dataset);
      }
    }
    Optional<DatabaseUrl> url = login(target.get("url"), target, folder);
    Set<String> allowed = AgentConfig.names(target.get("allow_settings"));
    return url.isEmpty()
        ? Optional.empty()
        : Optional.of(new TargetConfig(name, url.get(), control, allowed, databases, writable));
  }

  /** Reads a URL, together with the user and the password keys beside it. */
  private static Optional<DatabaseUrl> login(Field text, Field keys, Path folder) {
    try {
      DatabaseUrl url = DatabaseUrl.parse(text.required().text().orElse(""));
      return Optional.of(new DatabaseUrl(url.jdbcUrl(), credentials(url, keys, folder)));
    } catch (IllegalArgumentException _) {
      // Neither the value nor the parser's words are quoted, since they may hold a password.
      text.reject(
          "expected postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any % in it written %25, and sslmode=verify-full if it has sslrootcert=system");
      return Optional.empty();
    }
  }

  private static Map<String, String> credentials(DatabaseUrl url, Field target, Path folder) {
    Map<String, String> credentials = new HashMap<>(url.credentials());
    target.get("user").name().ifPresent(user -> credentials.put("user", user));
    if (!credentials.containsKey("user")) {
      target.get("user").reject("give the user here, or in the url");
    }
    Optional<Path> file = target.get("password_file").text().map(folder::resolve);
    try {
      if (file.isPresent()) {
        credentials.put("password", Documents.read(file.get()).lines().findFirst().orElse(""));
      }
    } catch (IOException e) {
      target.get("password_file").reject("cannot read it: " + e);
    }
    return credentials;
  }
}
