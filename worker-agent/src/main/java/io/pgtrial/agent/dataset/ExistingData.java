package io.pgtrial.agent.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.api.document.Spelling;
import io.pgtrial.api.plan.Dataset;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Installations;
import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The dumps and data directories that the agent's config names. */
public record ExistingData(Map<String, DatasetConfig> configured, Installations installations) {
  /** The parameters that libpq spells as pgjdbc does. */
  private static final Pattern SHARED_PARAMETER =
      Pattern.compile("(?<=[?&])(sslmode|sslrootcert)=[^&]*");

  /** What a dataset starts from. Throws {@link RunFailure} if that is not there. */
  public Optional<DatasetConfig> startOf(Dataset dataset) {
    if (dataset.from() == null) {
      return Optional.empty();
    }
    DatasetConfig found = configured.get(dataset.from());
    if (found == null) {
      throw new RunFailure(
          "the agent's config has no dataset named \"%s\". %s"
              .formatted(dataset.from(), Spelling.suggest(dataset.from(), configured.keySet())));
    }
    Optional<String> whyUnusable = whyUnusable(found);
    if (whyUnusable.isPresent()) {
      throw new RunFailure("dataset " + found.name() + ": " + whyUnusable.get());
    }
    return Optional.of(found);
  }

  public static Optional<String> whyUnusable(DatasetConfig data) {
    if (!Files.isReadable(data.path())) {
      return Optional.of(data.path() + " is missing, or the agent may not read it");
    }
    if (!data.isDump()) {
      return DirectoryImport.whyUnusable(data.path());
    }
    return isPlainSql(data.path())
        ? Optional.of(
            data.path() + " is a text format dump. Make an archive with pg_dump --format=custom.")
        : Optional.empty();
  }

  private static boolean isPlainSql(Path dump) {
    try (InputStream start = Files.newInputStream(dump)) {
      return new String(start.readNBytes(2), UTF_8).equals("--");
    } catch (IOException _) {
      // An archive in directory format.
      return false;
    }
  }

  /** Why a dataset cannot be had on this major version, if that is so. */
  public Optional<String> whyUnsupported(Dataset dataset, int major) throws IOException {
    Optional<DatasetConfig> directory = startOf(dataset).filter(data -> !data.isDump());
    if (directory.isEmpty()) {
      return Optional.empty();
    }
    String version = Files.readString(directory.get().path().resolve("PG_VERSION")).strip();
    return Optional.of(
            "the dataset %s is a data directory of PostgreSQL %s, which %s cannot open; a dump serves every version"
                .formatted(dataset.from(), version, major))
        .filter(_ -> !version.equals(String.valueOf(major)));
  }

  /** A dump is compressed and has no indexes, so it will come to more. */
  public long leastBytes(Dataset dataset) throws IOException {
    Optional<DatasetConfig> from = startOf(dataset);
    return dataset.leastBytes()
        + (from.isPresent() ? Folders.size(from.get().path().toRealPath()) : 0);
  }

  /** Changes when the data do, even if nobody raises their version. */
  String fingerprint(Dataset dataset) throws IOException {
    Optional<DatasetConfig> from = startOf(dataset);
    if (from.isEmpty()) {
      return "";
    }
    Path path = from.get().path();
    Path marker =
        Files.isDirectory(path)
            ? path.resolve(from.get().isDump() ? "toc.dat" : "global/pg_control")
            : path;
    return from.get() + " " + marker.toFile().length() + " " + marker.toFile().lastModified();
  }

  /**
   * Restores a dump's objects as the endpoint's own, without grants, tablespaces or replication.
   */
  public void restore(DatasetConfig dump, Endpoint into, int major)
      throws IOException, SQLException {
    String url = into.url().replaceFirst("^jdbc:", "");
    String parameters =
        SHARED_PARAMETER.matcher(url).results().map(MatchResult::group).collect(joining("&"));
    ProcessBuilder command =
        Processes.tied(
            List.of(
                pgRestore(major).toString(),
                "--dbname="
                    + url.replaceFirst("\\?.*", "")
                    + (parameters.isEmpty() ? "" : "?" + parameters),
                "--username=" + into.user(),
                "--no-password",
                "--exit-on-error",
                "--no-owner",
                "--no-privileges",
                "--no-tablespaces",
                "--no-publications",
                "--no-subscriptions",
                "--no-security-labels",
                "--no-comments",
                dump.path().toString()));
    command.environment().keySet().removeIf(name -> name.startsWith("PG"));
    command.environment().put("PGPASSWORD", into.password());
    try {
      Processes.run(command);
    } catch (PostgresException e) {
      throw new SQLException("restoring the dump " + dump.name() + ": " + e.getMessage(), e);
    }
  }

  /**
   * The server's own version if there is one, and else the newest, which reads any older archive.
   */
  private Path pgRestore(int major) throws IOException {
    return installations.atHand().stream()
        .filter(each -> Files.isExecutable(each.program("pg_restore")))
        .max(
            comparing((Installation each) -> each.version().major() == major)
                .thenComparing(Installation::version))
        .map(each -> each.program("pg_restore"))
        .orElseThrow(
            () ->
                new RunFailure(
                    "a dump needs pg_restore, which no PostgreSQL on this host has. Install the system's package, or name a build under installations."));
  }
}
