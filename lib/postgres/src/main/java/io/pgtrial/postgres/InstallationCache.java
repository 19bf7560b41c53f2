package io.pgtrial.postgres;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The installations that pgtrial downloaded, in {@code SOURCE/VERSION}. Processes may share it. */
final class InstallationCache {
  /**
   * This marker file is written last. A conda prefix cannot be renamed into place, since its files
   * embed their path.
   */
  private static final String COMPLETE = ".complete";

  private final Path folder;

  InstallationCache(Path folder) {
    this.folder = folder;
  }

  /** The prefixes of the finished installations from a source. */
  List<Path> prefixes(Source source) throws IOException {
    Path sourceFolder = folder.resolve(source.toString());
    if (!Files.isDirectory(sourceFolder)) {
      return List.of();
    }
    try (Stream<Path> prefixes = Files.list(sourceFolder)) {
      return prefixes.filter(prefix -> Files.exists(prefix.resolve(COMPLETE))).toList();
    }
  }

  Installation install(Installer installer, String version) throws IOException {
    Path prefix = Folders.create(folder.resolve(installer.source().toString())).resolve(version);
    try (FileChannel lock = FileChannel.open(folder.resolve("install.lock"), CREATE, WRITE);
        var _ = lock.lock()) {
      if (Files.exists(prefix.resolve(COMPLETE))) {
        return Installation.at(prefix, installer.source());
      }
      Folders.delete(prefix);
      installer.install(version, prefix);
      Installation installation = Installation.at(prefix, installer.source());
      if (!installation.version().satisfies(version)) {
        throw new PostgresException("it delivered " + installation);
      }
      Files.createFile(prefix.resolve(COMPLETE));
      return installation;
    }
  }

  void addPgvector(CondaInstaller installer, Installation installation) throws IOException {
    try (FileChannel lock = FileChannel.open(folder.resolve("install.lock"), CREATE, WRITE);
        var _ = lock.lock()) {
      if (!installation.hasExtension(Installations.PGVECTOR)) {
        installer.addPgvector(installation);
      }
    }
  }
}
