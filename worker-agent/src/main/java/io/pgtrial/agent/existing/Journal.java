package io.pgtrial.agent.existing;

import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.agent.linux.Libc;
import io.pgtrial.api.Json;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Folders;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What must be undone on existing servers. An entry is on disk before the first change that it
 * covers.
 */
public final class Journal {
  /**
   * One server's entry. It has all that a rollback needs, even if the config has changed since.
   *
   * @param prefix begins the name of every role and database that the agent may have made
   * @param includeFile its bytes in base64; absent if there was no such file
   */
  record Entry(TargetConfig target, String prefix, @Nullable String includeFile) {}

  final Path folder;

  public Journal(Path folder) throws IOException {
    this.folder = Secrets.privateFolder(folder);
  }

  void write(Entry entry) throws IOException {
    Secrets.write(file(entry.target(), "json"), Json.write(entry));
    Libc.syncFileSystem(folder);
  }

  void strike(Entry entry) throws IOException {
    Files.deleteIfExists(file(entry.target(), "json"));
  }

  List<Entry> entries() throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
      for (Path file : files) {
        entries.add(Json.read(Files.readString(file), Entry.class));
      }
    }
    return entries;
  }

  /** A file that belongs to a target. */
  Path file(TargetConfig target, String extension) {
    return folder.resolve(Folders.safeName(target.name()) + "." + extension);
  }
}
