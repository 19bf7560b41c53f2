package io.pgtrial.postgres;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Installs conda-forge's builds, which have io_uring and the client programs. */
record CondaInstaller(Path tool) implements Installer {
  @Override
  public Source source() {
    return Source.CONDA_FORGE;
  }

  @Override
  public void install(String version, Path prefix) {
    create(prefix, "postgresql=" + version);
  }

  /**
   * Adds pgvector to one of these builds. Its files are copied from a prefix of their own, since
   * conda could replace the libraries of a server that is running.
   */
  void addPgvector(Installation installation) throws IOException {
    Path download = installation.prefix().resolveSibling("pgvector");
    Folders.delete(download);
    try {
      create(download, "postgresql=" + installation.version(), "pgvector");
      // The control file goes last, since it makes the extension available.
      for (String name : List.of("vector(\\.so|\\.dylib|(--.*)?\\.sql)", "vector\\.control")) {
        try (Stream<Path> files =
            Files.find(download, 4, (path, _) -> path.toFile().getName().matches(name))) {
          for (Path file : files.toList()) {
            Files.copy(
                file,
                installation.prefix().resolve(download.relativize(file)),
                COPY_ATTRIBUTES,
                REPLACE_EXISTING);
          }
        }
      }
    } finally {
      Folders.delete(download);
    }
  }

  private void create(Path prefix, String... packages) {
    Stream<String> command =
        Stream.of(
            tool.toString(),
            "create",
            "--yes",
            "--quiet",
            "--prefix",
            prefix.toString(),
            "--override-channels",
            "--channel",
            "conda-forge");
    Installer.runTool(
        requireNonNull(prefix.getParent()),
        Stream.concat(command, Stream.of(packages)).toArray(String[]::new));
  }
}
