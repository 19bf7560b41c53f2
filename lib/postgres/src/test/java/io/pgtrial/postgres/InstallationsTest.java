package io.pgtrial.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallationsTest {
  private final Path home = TestPostgres.scratchFolder();
  private final List<String> progress = new ArrayList<>();

  @AfterEach
  void deleteHome() throws IOException {
    Folders.delete(home);
  }

  @ParameterizedTest
  @CsvSource({
    "17.10, 17, true",
    "17.10, 17.10, true",
    "17.10, 17.1, false",
    "17.1 (Debian 17.1-1), 17.10, false",
    "19beta1, 19, true",
    "18.6, 1, false"
  })
  void versionsAreComparedAsText(String banner, String wanted, boolean satisfies) {
    assertThat(Version.fromBanner("postgres (PostgreSQL) " + banner).satisfies(wanted))
        .isEqualTo(satisfies);
  }

  @Test
  @Tag("slow")
  void mavenSuppliesAWorkingServerWhenThereIsNoCondaTool() throws Exception {
    Path tools = Files.createDirectory(home.resolve("tools"));
    Files.createSymbolicLink(
        tools.resolve("mvn"), Processes.find("mvn", System.getenv("PATH")).orElseThrow());
    Installations installations =
        new Installations(
            home,
            Map.of(),
            new SystemPrefixes(Map.of(), ""),
            Installer.available(tools.toString()));

    String version = TestPostgres.PINNED.get("18");
    Installation installation = installations.resolve(version, progress::add);
    Cluster cluster = new Cluster(installation, Account.forHome(home), home.resolve("data"));
    cluster.create("secret", true);

    assertThat(installation.source()).isEqualTo(Source.MAVEN);
    try (Server server = cluster.start(Map.of())) {
      assertThat(ClusterTest.show(server, "server_version")).startsWith("18.");
    }
    assertThat(installations.resolve("18", progress::add)).isEqualTo(installation);
    assertThat(progress).containsExactly("installing PostgreSQL " + version + " from maven");
  }

  @Test
  void oneSourceThatHasEveryVersionIsPreferredToAMixture() throws IOException {
    link("system/17", "17");
    cached("17");
    cached("18");

    assertThat(offline(Map.of()).resolve("17", progress::add).source()).isEqualTo(Source.SYSTEM);
    assertThat(offline(Map.of()).resolve(List.of("17", "18"), progress::add).values())
        .extracting(Installation::source)
        .containsExactly(Source.CONDA_FORGE, Source.CONDA_FORGE);
  }

  @Test
  void sourcesAreMixedWhenNoneHasEveryVersion() throws IOException {
    link("system/17", "17");
    cached("18");

    assertThat(offline(Map.of()).resolve(List.of("17", "18"), progress::add).values())
        .extracting(Installation::source)
        .containsExactly(Source.SYSTEM, Source.CONDA_FORGE);
  }

  @Test
  void buildOnThePathIsFoundAndWithoutOneTheMessageNamesThePackage() throws IOException {
    assertThatThrownBy(() -> offline(Map.of()).resolve("17.10", progress::add))
        .hasMessageContainingAll("postgresql-17 ", "postgresql17-server", "PATH");
    Installation real = TestPostgres.installation("17");
    Files.createSymbolicLink(
        Files.createDirectory(home.resolve("path")).resolve("postgres"), real.program("postgres"));

    assertThat(offline(Map.of()).resolve("17", progress::add))
        .isEqualTo(new Installation(real.prefix().toRealPath(), real.version(), Source.SYSTEM));
  }

  @Test
  void configuredBuildAnswersOnlyToItsName() throws IOException {
    Path prefix = TestPostgres.installation("18").prefix();
    Installations installations = offline(Map.of("patched", prefix, "17", prefix));

    assertThat(installations.resolve("patched", progress::add).version().major()).isEqualTo(18);
    assertThatThrownBy(() -> installations.resolve("18", progress::add))
        .hasMessageStartingWith("PostgreSQL 18 is not installed.");
    assertThatThrownBy(() -> installations.resolve("17", progress::add))
        .hasMessageContaining("but it holds PostgreSQL 18.");
    assertThatThrownBy(() -> installations.resolve("../other", progress::add))
        .hasMessageContaining("no installation named \"../other\"");
  }

  @ParameterizedTest
  @CsvSource({"system/18/bin, false", "libpq/bin, true"})
  void newerClientProgramsAreUsedWithoutAServerBesideThem(String folder, boolean onPath)
      throws IOException {
    link("system/17", "17");
    Path bin = Folders.create(home.resolve(folder));
    for (String name : List.of("psql", "pg_restore")) {
      Files.writeString(
          bin.resolve(name),
          "#!/bin/sh\nexec '%s' \"$@\"\n".formatted(TestPostgres.installation("18").program(name)));
      Files.setPosixFilePermissions(
          bin.resolve(name), PosixFilePermissions.fromString("rwx------"));
    }
    if (onPath) {
      Files.createSymbolicLink(home.resolve("path"), bin);
    }

    assertThat(offline(Map.of()).newestClients())
        .contains(new ClientPrograms(bin, TestPostgres.installation("18").version()));
    assertThat(offline(Map.of()).atHand())
        .extracting(each -> each.version().major())
        .containsExactly(17);
  }

  @Test
  void unfinishedDownloadIsNotUsed() throws IOException {
    link("postgres/conda-forge/18", "18");

    assertThat(offline(Map.of()).atHand()).isEmpty();
  }

  private Installations offline(Map<String, Path> configured) {
    return new Installations(
        home,
        configured,
        new SystemPrefixes(Map.of(home.resolve("system"), "*"), home.resolve("path").toString()),
        List.of());
  }

  private void cached(String version) throws IOException {
    Files.createFile(link("postgres/conda-forge/" + version, version).resolve(".complete"));
  }

  private Path link(String folder, String version) throws IOException {
    Path prefix = Folders.create(home.resolve(folder));
    Files.createSymbolicLink(
        prefix.resolve("bin"), TestPostgres.installation(version).prefix().resolve("bin"));
    return prefix;
  }
}
