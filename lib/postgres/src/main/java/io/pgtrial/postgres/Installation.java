package io.pgtrial.postgres;

import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** One build of PostgreSQL, whose programs are in {@code prefix/bin}. */
public record Installation(Path prefix, Version version, Source source) {

  /** Asks the server binary under the prefix for its version. */
  static Installation at(Path prefix, Source source) {
    Path postgres = prefix.resolve("bin/postgres");
    if (!Files.isExecutable(postgres)) {
      throw new PostgresException("there is no program at " + postgres);
    }
    String banner = Processes.run(new ProcessBuilder(postgres.toString(), "--version"));
    return new Installation(prefix, Version.fromBanner(banner), source);
  }

  public Path program(String name) {
    return prefix.resolve("bin").resolve(name);
  }

  /** Whether the extension's files are installed. Zonky's builds have no pg_config to ask. */
  public boolean hasExtension(String name) {
    Path shared =
        Files.isExecutable(program("pg_config"))
            ? Path.of(
                Processes.run(new ProcessBuilder(program("pg_config").toString(), "--sharedir"))
                    .strip())
            : prefix.resolve("share/postgresql");
    return new File(shared.toFile(), "extension/" + name + ".control").exists();
  }

  /** The names of the settings that this build lists; developer options are not among them. */
  public Set<String> settingNames() {
    return Processes.run(new ProcessBuilder(program("postgres").toString(), "--describe-config"))
        .lines()
        .filter(line -> line.contains("\t"))
        .map(line -> line.substring(0, line.indexOf('\t')).toLowerCase(Locale.ROOT))
        .collect(toSet());
  }

  @Override
  public String toString() {
    return "PostgreSQL " + version;
  }
}
