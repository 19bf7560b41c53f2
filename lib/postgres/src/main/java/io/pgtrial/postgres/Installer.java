package io.pgtrial.postgres;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A way to download PostgreSQL. */
sealed interface Installer permits CondaInstaller, MavenInstaller {
  Source source();

  /** Installs a version, such as 18 or 17.10, so that {@code prefix/bin/postgres} exists. */
  void install(String version, Path prefix) throws IOException;

  /** The installers whose tools are in the folders of a PATH value, best first. */
  static List<Installer> available(String searchPath) {
    Stream<Installer> conda =
        Stream.of("micromamba", "mamba", "conda")
            .flatMap(tool -> Processes.find(tool, searchPath).stream())
            .limit(1)
            .map(CondaInstaller::new);
    Stream<Installer> maven = Processes.find("mvn", searchPath).stream().map(MavenInstaller::new);
    return Stream.concat(conda, maven).toList();
  }

  /** Runs a download tool so that what it writes is readable by PostgreSQL's account. */
  static void runTool(Path folder, String... command) {
    List<String> line = new ArrayList<>(List.of("/bin/sh", "-c", "umask 022 && exec \"$@\"", "sh"));
    line.addAll(List.of(command));
    ProcessBuilder builder = Processes.tied(line);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Processes.run(builder.directory(folder.toFile()));
  }
}
