package io.pgtrial.agent.config;

import io.pgtrial.document.Field;
import io.pgtrial.launch.ConfigAdditions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Existing data that plans may name. The agent only ever reads it.
 *
 * @param path a dump in any of pg_dump's formats, or a data directory
 * @param version results on different versions are not one history; absent to take it from the
 *     contents
 * @param globals the output of {@code pg_dumpall --globals-only --no-role-passwords} that goes with
 *     a dump
 * @param database the one to use in a data directory and in a log; absent if they have only one
 * @param logs the files of the server's log, each of which may have wildcards in its name
 */
public record DatasetConfig(
    String name,
    Path path,
    boolean isDump,
    @Nullable String version,
    @Nullable String database,
    @Nullable Path globals,
    List<Path> logs) {

  private static final List<String> KEYS =
      List.of("dump", "data_dir", "database", "globals", "log", "version");

  static Optional<DatasetConfig> read(String name, Field dataset, Path folder) {
    if (!dataset.expectKeys(KEYS)) {
      return Optional.empty();
    }
    boolean dump = dataset.get("dump").isPresent();
    if (dump == dataset.get("data_dir").isPresent()) {
      dataset.reject("give either dump or data_dir");
      return Optional.empty();
    }
    if (dump && dataset.get("database").isPresent() && !dataset.get("log").isPresent()) {
      dataset
          .get("database")
          .reject("a dump holds one database, so this applies only to a data_dir or a log");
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
            dataset.get("log").oneOrMany().stream()
                .flatMap(log -> log.text().stream())
                .map(folder::resolve)
                .toList()));
  }

  /** A dataset that the command line gives by its path alone. */
  static DatasetConfig at(String name, ConfigAdditions.Dataset given) {
    Path path = Path.of(given.path());
    return new DatasetConfig(
        name,
        path,
        !Files.exists(path.resolve("PG_VERSION")),
        null,
        given.database(),
        given.globals() == null ? null : Path.of(given.globals()),
        given.logs().stream().map(Path::of).toList());
  }

  /** Lists the log's files as they are now. */
  public List<Path> logFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path log : logs) {
      int before = files.size();
      if (Files.exists(log)) {
        files.add(log);
      } else if (Files.isDirectory(log.resolveSibling("."))) {
        try (DirectoryStream<Path> found =
            Files.newDirectoryStream(log.resolveSibling("."), String.valueOf(log.getFileName()))) {
          StreamSupport.stream(found.spliterator(), false).sorted().forEach(files::add);
        }
      }
      if (files.size() == before) {
        throw new IOException("there is no log " + log);
      }
    }
    return files.stream().map(Path::normalize).distinct().toList();
  }
}
