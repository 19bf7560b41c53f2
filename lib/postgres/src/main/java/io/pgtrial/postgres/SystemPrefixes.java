package io.pgtrial.postgres;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a machine's own PostgreSQL may be.
 *
 * @param folders each with the pattern of the prefixes in it
 * @param searchPath a value of PATH
 */
record SystemPrefixes(Map<Path, String> folders, String searchPath) {
  /** The folders that Debian, RPM packages, a build from source and Homebrew use. */
  static final SystemPrefixes USUAL =
      new SystemPrefixes(
          Map.of(
              Path.of("/usr/lib/postgresql"),
              "*",
              Path.of("/usr"),
              "pgsql-*",
              Path.of("/usr/local"),
              "pgsql",
              Path.of("/opt/homebrew/opt"),
              "{postgresql@*,libpq,libpq@*}",
              Path.of("/usr/local/opt"),
              "{postgresql@*,libpq,libpq@*}",
              Path.of("/home/linuxbrew/.linuxbrew/opt"),
              "{postgresql@*,libpq,libpq@*}"),
          Processes.searchPath());

  /** Lists the prefixes in the folders, and those of the program's copies on the PATH. */
  List<Path> find(String program) throws IOException {
    Set<Path> found = new LinkedHashSet<>();
    for (Map.Entry<Path, String> folder : folders.entrySet()) {
      if (Files.isDirectory(folder.getKey())) {
        try (DirectoryStream<Path> prefixes =
            Files.newDirectoryStream(folder.getKey(), folder.getValue())) {
          prefixes.forEach(found::add);
        }
      }
    }
    for (Path copy : Processes.findAll(program, searchPath).toList()) {
      found.add(copy.toRealPath().resolve("../..").normalize());
    }
    return List.copyOf(found);
  }
}
