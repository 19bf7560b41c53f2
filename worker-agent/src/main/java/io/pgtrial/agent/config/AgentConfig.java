package io.pgtrial.agent.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.document.Documents;
import io.pgtrial.api.document.Field;
import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.api.launch.AgentOrders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The agent's config file, with what its command line overrides.
 *
 * @param host absent for the machine's own name
 * @param dataDirectory where datasets and trials live, and so the storage that is measured
 * @param installations prefixes of PostgreSQL builds, by the name that plans use
 * @param allowedSettings those that plans may set although they reach beyond the database
 */
public record AgentConfig(
    @Nullable String host,
    Map<String, String> labels,
    @Nullable Path dataDirectory,
    Map<String, Path> installations,
    boolean mayInstall,
    boolean mayDropCaches,
    Set<String> allowedSettings) {

  public static final AgentConfig DEFAULTS =
      new AgentConfig(null, Map.of(), null, Map.of(), true, false, Set.of());

  private static final List<String> KEYS =
      List.of(
          "host",
          "labels",
          "data_dir",
          "installations",
          "install",
          "allow_drop_caches",
          "allow_settings");

  /**
   * Reads the file that the orders name, or else {@code agent.yaml} in the home folder if it
   * exists.
   */
  public static AgentConfig load(AgentOrders orders) throws IOException {
    String named = orders.configFile();
    Path file =
        named == null ? Path.of(orders.home(), "agent.yaml") : Path.of(named).toAbsolutePath();
    try {
      String text =
          named == null && !Files.exists(file) ? "" : Documents.decode(Files.readAllBytes(file));
      return read(Field.root(Documents.parse(text)), requireNonNull(file.getParent()), orders);
    } catch (NoSuchFileException e) {
      throw new IOException("there is no file " + file, e);
    } catch (InvalidDocument e) {
      throw new IOException(file + " is not valid:\n" + e.getMessage(), e);
    }
  }

  private static AgentConfig read(Field file, Path folder, AgentOrders orders) {
    if (file.isPresent()) {
      file.expectKeys(KEYS);
    }
    Map<String, String> labels = new TreeMap<>(file.get("labels").textEntries());
    labels.putAll(orders.labels());
    Map<String, Path> installations = new LinkedHashMap<>();
    file.get("installations")
        .textEntries()
        .forEach((name, prefix) -> installations.put(name, folder.resolve(prefix)));
    Optional<String> host = file.get("host").name();
    AgentConfig config =
        new AgentConfig(
            orders.host() != null ? orders.host() : host.orElse(null),
            labels,
            file.get("data_dir").text().map(folder::resolve).orElse(null),
            installations,
            file.get("install").flag().orElse(orders.configFile() == null),
            file.get("allow_drop_caches").flag().orElse(false),
            file.get("allow_settings").oneOrMany().stream()
                .flatMap(setting -> setting.name().stream())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(toSet()));
    file.throwErrors();
    return config;
  }
}
