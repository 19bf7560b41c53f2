package io.pgtrial.agent.config;

import io.pgtrial.document.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Existing data that plans may name. The agent only ever reads it.
 *
 * @param path a dump in any of pg_dump's formats, or a data directory
 * @param version results on different versions are not one history; absent to take it from the
 *     contents
 * @param database the one to use in a data directory; absent if it has only one
 * @param globals the output of {@code pg_dumpall --globals-only --no-role-passwords} that goes with
 *     a dump
 * @param values a captured plan, which holds the values that a submitted plan withholds
 */
public record DatasetConfig(
    String name,
    Path path,
    boolean isDump,
    @Nullable String version,
    @Nullable String database,
    @Nullable Path globals,
    @Nullable Path values) {

  private static final List<String> KEYS =
      List.of("dump", "data_dir", "database", "globals", "values", "version");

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
    if (!dump && dataset.get("globals").isPresent()) {
      dataset
          .get("globals")
          .reject("a data directory has its own roles, so this applies only to a dump");
    }
    return Optional.of(
        new DatasetConfig(
            name,
            folder.resolve(dataset.get(dump ? "dump" : "data_dir").text().orElse("")),
            dump,
            dataset.get("version").name().orElse(null),
            dataset.get("database").name().orElse(null),
            dataset.get("globals").text().map(folder::resolve).orElse(null),
            dataset.get("values").text().map(folder::resolve).orElse(null)));
  }

  /** A dataset that the command line gives by its path alone. */
  static DatasetConfig at(String name, Path path, @Nullable Path globals, @Nullable Path values) {
    return new DatasetConfig(
        name, path, !Files.exists(path.resolve("PG_VERSION")), null, null, globals, values);
  }
}
