package io.pgtrial.agent.config;

import io.pgtrial.api.document.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Existing data that plans may name. The agent only ever reads it.
 *
 * @param path a pg_dump archive or, if {@code database} is given, a data directory
 * @param version results on different versions are not one history
 * @param database the one to use in a data directory
 */
public record DatasetConfig(String name, Path path, String version, @Nullable String database) {
  private static final List<String> KEYS = List.of("dump", "data_dir", "database", "version");

  static Optional<DatasetConfig> read(String name, Field dataset, Path folder) {
    if (!dataset.expectKeys(KEYS)) {
      return Optional.empty();
    }
    boolean dump = dataset.get("dump").isPresent();
    if (dump == dataset.get("data_dir").isPresent()) {
      dataset.reject("give either dump or data_dir");
      return Optional.empty();
    }
    if (dump && dataset.get("database").isPresent()) {
      dataset
          .get("database")
          .reject("a dump holds one database, so this applies only to a data_dir");
    }
    return Optional.of(
        new DatasetConfig(
            name,
            folder.resolve(dataset.get(dump ? "dump" : "data_dir").text().orElse("")),
            dataset.get("version").required().name().orElse(""),
            dump ? null : dataset.get("database").required().name().orElse("")));
  }

  public boolean isDump() {
    return database == null;
  }

  /** As evidence and history name it. */
  public String versionedName() {
    return name + "@" + version;
  }
}
