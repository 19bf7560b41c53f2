package io.pgtrial.postgres;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Real PostgreSQL for the tests of every module. A version that cannot be had fails the test. */
public final class TestPostgres {
  /** Holds the downloads, which outlast a build, and the scratch folders, which do not. */
  public static final Path HOME =
      Path.of(
          System.getProperty("java.io.tmpdir"), "pgtrial-tests-" + System.getProperty("user.name"));

  private TestPostgres() {}

  public static Installation installation(String version) {
    try {
      return new Installations(HOME, Map.of(), true)
          .resolve(List.of("17", "18"), System.out::println)
          .get(version);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new folder on a real disk that PostgreSQL's account can enter. The caller deletes it. */
  public static Path scratchFolder() {
    try {
      Path parent = Path.of("/var/tmp").resolve(HOME.getFileName());
      return Folders.create(parent.resolve(UUID.randomUUID().toString())).toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Cluster newCluster(Path folder, String version, String password)
      throws IOException {
    Cluster cluster =
        new Cluster(installation(version), Account.forHome(folder), folder.resolve("data"));
    cluster.create(password, true);
    return cluster;
  }
}
