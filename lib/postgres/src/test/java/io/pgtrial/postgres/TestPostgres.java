package io.pgtrial.postgres;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Real PostgreSQL for the tests of every module. A version that cannot be had fails the test. */
public final class TestPostgres {
  /** Holds the downloads, which outlast a build, and the scratch folders, which do not. */
  public static final Path HOME =
      Path.of(
          System.getProperty("java.io.tmpdir"), "pgtrial-tests-" + System.getProperty("user.name"));

  public static final Path SCRATCH = Path.of("/var/tmp").resolve(HOME.getFileName());

  /**
   * The minor version that tests download for each major, so that a new release changes no build.
   */
  public static final Map<String, String> PINNED =
      Map.of("13", "13.23", "14", "14.23", "17", "17.10", "18", "18.6");

  private static final Map<String, Installation> INSTALLATIONS = new ConcurrentHashMap<>();

  private TestPostgres() {}

  /** The system's build if it has both 17 and 18, and otherwise a download of the pinned minor. */
  public static Installation installation(String major) {
    return INSTALLATIONS.computeIfAbsent(major, TestPostgres::find);
  }

  private static Installation find(String major) {
    try {
      Installations installations = new Installations(HOME, Map.of(), true);
      List<Installation> system =
          installations.atHand().stream().filter(each -> each.source() == Source.SYSTEM).toList();
      if (Stream.of(major, "17", "18")
          .allMatch(wanted -> system.stream().anyMatch(each -> each.version().satisfies(wanted)))) {
        return installations.resolve(major, System.out::println);
      }
      String pinned = PINNED.get(major);
      return installations
          .resolve(List.of(PINNED.get("17"), PINNED.get("18"), pinned), System.out::println)
          .get(pinned);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new folder on a real disk that PostgreSQL's account can enter. The caller deletes it. */
  public static Path scratchFolder() {
    try {

      return Folders.create(SCRATCH.resolve(UUID.randomUUID().toString())).toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Cluster newCluster(Path folder, String version, String password)
      throws IOException {
    Cluster cluster =
        new Cluster(installation(version), Account.forHome(folder), folder.resolve("data"));
    cluster.create(Cluster.SUPERUSER, password, true, List.of("--no-sync"));
    return cluster;
  }

  /**
   * Gives an agent's folder the empty clusters that another has built, which spares it initdb. They
   * never change, so links will do.
   */
  public static void shareEmptyClusters(Path from, Path to) {
    Processes.run(
        new ProcessBuilder(
            "sh",
            "-ec",
            "cd \"$0\"; cp -al --parents datasets/*/data datasets/*/dataset.json datasets/*/bytes *-password \"$1\"",
            from.toString(),
            to.toString()));
  }
}
