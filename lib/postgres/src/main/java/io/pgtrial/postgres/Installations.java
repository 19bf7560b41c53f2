package io.pgtrial.postgres;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns the {@code postgres} values of a plan into installations, downloading where allowed. */
public final class Installations {
  /** The name of pgvector's extension, which is the only one that can be downloaded. */
  static final String PGVECTOR = "vector";

  private final Map<String, Path> configured;
  private final SystemPrefixes systemPrefixes;
  private final InstallationCache cache;
  private final List<Installer> installers;

  /**
   * Looks at the config, then the system's folders, then the cache under {@code home}.
   *
   * @param configured prefixes by the name or version that a plan uses for them
   * @param mayInstall whether to download what is missing, with the tools on the PATH
   */
  public Installations(Path home, Map<String, Path> configured, boolean mayInstall) {
    this(
        home,
        configured,
        SystemPrefixes.USUAL,
        mayInstall ? Installer.available(Processes.searchPath()) : List.of());
  }

  Installations(
      Path home,
      Map<String, Path> configured,
      SystemPrefixes systemPrefixes,
      List<Installer> installers) {
    this.configured = configured;
    this.systemPrefixes = systemPrefixes;
    this.cache = new InstallationCache(home.resolve("postgres"));
    this.installers = installers;
  }

  /** Whether a tool that can download PostgreSQL is on the PATH. */
  public static boolean canDownload() {
    return !Installer.available(Processes.searchPath()).isEmpty();
  }

  /** Every working installation, without downloading any. */
  public List<Installation> atHand() throws IOException {
    List<Installation> found = new ArrayList<>(working(configured.values(), Source.CONFIG));
    found.addAll(unnamed());
    return found;
  }

  /** The newest client programs at hand, which read the dumps of every older version. */
  public Optional<ClientPrograms> newestClients() throws IOException {
    return Stream.of(
            configured.values(),
            systemPrefixes.find("pg_restore"),
            systemPrefixes.find("postgres"),
            cache.prefixes(Source.CONDA_FORGE))
        .flatMap(Collection::stream)
        .distinct()
        .flatMap(prefix -> ClientPrograms.in(prefix.resolve("bin")).stream())
        .max(comparing(ClientPrograms::version));
  }

  /** As {@link #resolve(Collection, Consumer)}, for one version. */
  public Installation resolve(String wanted, Consumer<String> progress) throws IOException {
    return requireNonNull(resolve(List.of(wanted), progress).get(wanted));
  }

  /**
   * Finds an installation for each version or name. Builds from different sources have different
   * compilers and options, so all versions come from one source if any can supply them.
   *
   * @param progress told of each download before it starts
   */
  public Map<String, Installation> resolve(Collection<String> wanted, Consumer<String> progress)
      throws IOException {
    Map<String, Installation> resolved = new LinkedHashMap<>();
    Set<String> versions = new LinkedHashSet<>();
    for (String name : wanted) {
      if (configured.containsKey(name) || !Version.isNumber(name)) {
        resolved.put(name, named(name));
      } else {
        versions.add(name);
      }
    }

    List<Installation> found = new ArrayList<>(unnamed());
    List<String> failures = new ArrayList<>();
    for (Installer installer : installers) {
      if (commonSource(found, versions).isPresent()) {
        break;
      }
      for (String version : versions) {
        if (newest(found, version, installer.source()).isEmpty()) {
          progress.accept(
              "installing PostgreSQL %s from %s".formatted(version, installer.source()));
          try {
            found.add(cache.install(installer, version));
          } catch (PostgresException e) {
            if (Thread.currentThread().isInterrupted()) {
              throw e;
            }
            failures.add("%s, for %s: %s".formatted(installer.source(), version, e.getMessage()));
          }
        }
      }
    }

    List<Source> sources =
        commonSource(found, versions).map(List::of).orElse(List.of(Source.values()));
    for (String version : versions) {
      resolved.put(
          version,
          sources.stream()
              .flatMap(source -> newest(found, version, source).stream())
              .findFirst()
              .orElseThrow(() -> missing(version, failures)));
    }
    return resolved;
  }

  /**
   * Downloads those of the extensions that can be had, if downloads are allowed. Only pgtrial's own
   * builds from conda-forge are ever changed.
   *
   * @throws PostgresException if a download fails
   */
  public void addExtensions(Installation installation, Collection<String> names)
      throws IOException {
    if (installation.source() == Source.CONDA_FORGE && names.contains(PGVECTOR)) {
      for (Installer installer : installers) {
        if (installer instanceof CondaInstaller conda) {
          cache.addPgvector(conda, installation);
        }
      }
    }
  }

  private Installation named(String name) {
    Path prefix = configured.get(name);
    if (prefix == null) {
      throw new PostgresException(
          "the agent's config has no installation named \"%s\". Add it under installations, or give a version such as 18."
              .formatted(name));
    }
    Installation installation = Installation.at(prefix, Source.CONFIG);
    if (Version.isNumber(name) && !installation.version().satisfies(name)) {
      throw new PostgresException(
          "the agent's config names %s as PostgreSQL %s, but it holds %s"
              .formatted(prefix, name, installation));
    }
    return installation;
  }

  /**
   * Lists the installations that a version number may select. Configured builds may be patched, so
   * only their names select them.
   */
  private List<Installation> unnamed() throws IOException {

    List<Installation> found =
        new ArrayList<>(working(systemPrefixes.find("postgres"), Source.SYSTEM));
    found.addAll(working(cache.prefixes(Source.CONDA_FORGE), Source.CONDA_FORGE));
    found.addAll(working(cache.prefixes(Source.MAVEN), Source.MAVEN));
    return found;
  }

  private static List<Installation> working(Collection<Path> prefixes, Source source) {
    List<Installation> found = new ArrayList<>();
    for (Path prefix : prefixes) {
      try {
        found.add(Installation.at(prefix, source));
      } catch (PostgresException _) {
        // The folder has only client programs, or a broken build, so it is skipped.
      }
    }
    return found;
  }

  private static Optional<Source> commonSource(List<Installation> found, Set<String> versions) {
    return Arrays.stream(Source.values())
        .filter(
            source ->
                versions.stream().allMatch(version -> newest(found, version, source).isPresent()))
        .findFirst();
  }

  private static Optional<Installation> newest(
      List<Installation> found, String version, Source source) {
    return found.stream()
        .filter(each -> each.source() == source && each.version().satisfies(version))
        .max(comparing(Installation::version));
  }

  private static PostgresException missing(String version, List<String> failures) {
    String advice =
        failures.isEmpty()
            ? """
     Do one of these:
    - install the package postgresql-%1$s (Debian, Ubuntu) or postgresql%1$s-server (RHEL, Fedora): see https://www.postgresql.org/download/
    - put the bin folder of a build of %2$s on the PATH
    - put micromamba, mamba, conda or mvn on the PATH, and pgtrial downloads it (an agent with --config also needs install: true)\
    """
                .formatted(version.replaceFirst("\\..*", ""), version)
            : " Downloading failed.\n" + String.join("\n", failures);
    return new PostgresException("PostgreSQL " + version + " is not installed." + advice);
  }
}
