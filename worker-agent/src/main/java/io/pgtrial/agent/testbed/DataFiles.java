package io.pgtrial.agent.testbed;

import static java.util.stream.Collectors.toSet;

import io.pgtrial.driver.jdbc.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of a dataset on a server.
 *
 * @param root holds all that a cold trial evicts
 * @param relations the first file of each table and index that the setup made
 */
public record DataFiles(Path root, Set<Path> relations) {
  private static final Pattern SEGMENT_OR_FORK = Pattern.compile("[._].*");
  private static final Set<String> COPY_ON_WRITE = Set.of("btrfs", "zfs", "bcachefs", "nilfs2");

  /**
   * Asks the database that the wire is connected to. The paths are relative to its data directory.
   */
  public static List<String> relationPaths(Wire wire) throws SQLException {
    return wire.column(
        """
        SELECT path FROM pg_catalog.pg_class, pg_catalog.pg_relation_filepath(oid) AS path
        WHERE oid >= 16384 AND path IS NOT NULL
        """);
  }

  /**
   * Whether the files are on a copy-on-write file system, which puts every write in a new block
   * however the files were copied.
   */
  public boolean areCopiedOnWrite() throws IOException {
    return COPY_ON_WRITE.contains(Files.getFileStore(root).type());
  }

  /** The size of the dataset's own files. */
  public long bytes() throws IOException {
    return ofDataset().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** Lists every file of the cluster. The server must be stopped. */
  public List<Path> all() throws IOException {
    try (Stream<Path> tree =
        Files.find(root, Integer.MAX_VALUE, (_, attributes) -> attributes.isRegularFile())) {
      return Stream.concat(tree, ofDataset().stream()).distinct().toList();
    }
  }

  /** Lists the dataset's relation files, with all of their segments and forks. */
  public List<Path> ofDataset() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path folder : relations.stream().map(Path::getParent).collect(toSet())) {
      try (Stream<Path> listed = Files.list(folder)) {
        listed
            .filter(
                file ->
                    relations.contains(
                        file.resolveSibling(
                            SEGMENT_OR_FORK
                                .matcher(file.getFileName().toString())
                                .replaceFirst(""))))
            .forEach(files::add);
      }
    }
    return files;
  }
}
