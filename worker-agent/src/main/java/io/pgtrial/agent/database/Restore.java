package io.pgtrial.agent.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.launch.DatabaseUrl;
import io.pgtrial.postgres.ClientPrograms;
import io.pgtrial.postgres.Pipes;
import io.pgtrial.postgres.Processes;
import io.pgtrial.sql.DumpFrame;
import io.pgtrial.sql.ScriptError;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Restores a dump with psql, passing its script through a {@link StatementFilter}.
 *
 * @param clients the newest at hand, since they read the dumps and reach the servers of all older
 *     ones
 * @param withRows false for a dry run, which leaves out the tables' rows
 */
record Restore(DatasetConfig source, ClientPrograms clients, boolean withRows) {
  private static final Pattern CONNECT = Pattern.compile("(?s)\\\\c(onnect)?\\b.*");
  private static final Pattern RESTRICT = Pattern.compile("(?s)\\\\(un)?restrict\\b.*");
  private static final Pattern INCLUDE = Pattern.compile("(?s)\\\\(ir?|include(_relative)?)\\s.*");
  private static final Pattern ROWS =
      Pattern.compile(
          "(?is)(insert|\\\\?copy)\\b.*|select pg_catalog\\.lo(_open|write|_close)\\(.*");
  private static final int FIRST_VERSION_THAT_ALWAYS_RESTRICTS = 18;

  /**
   * Passes a key's password in a service file that is a pipe, which leaves nothing behind. libpq
   * has no variable for it, and a command line is public.
   */
  private static final String WITH_KEY_PASSWORD =
      """
      PGSERVICEFILE=/dev/fd/3 PGSERVICE=pgtrial exec "$@" 3<<END
      [pgtrial]
      sslpassword=$KEY_PASSWORD
      END
      """;

  /** Reads the globals and the dump without executing them, and returns the dump's frame. */
  DumpFrame readInto(Outline outline) throws SQLException {
    if (source.globals() != null) {
      var _ = read(source.globals(), outline);
    }
    DumpFrame frame = read(source.path(), outline);
    if (outline.filledDatabases().size() > 1) {
      throw failure(
          "it holds the databases %s, and a dataset is one. Dump one with pg_dump, and the roles with pg_dumpall --globals-only --no-role-passwords."
              .formatted(Lists.inWords(outline.filledDatabases())));
    }
    return frame;
  }

  /** The prelude runs first in the same session, and must have no line break. */
  void into(
      Endpoint database,
      String prelude,
      StatementFilter filter,
      LostDependents dependents,
      Losses losses)
      throws SQLException {
    try {
      Dump dump = Dump.at(source.path());
      RestoreErrors errors = new RestoreErrors(dump);
      int exitCode =
          Pipes.feed(
              psql(database),
              pipe -> {
                try (DumpScript script = dump.script(clients, withRows)) {
                  pipe.write(prelude.getBytes(UTF_8));
                  script.accept(new Forwarder(filter, dependents, pipe));
                  String cleanUp = dependents.takeCleanUp();
                  pipe.write((cleanUp.isEmpty() ? "" : "\n" + cleanUp).getBytes(UTF_8));
                  pipe.flush();
                }
              },
              line -> {
                if (!losses.addIfReported(line) && !dependents.addIfReported(line)) {
                  errors.add(line);
                }
              });
      dependents.addTo(losses);
      if (exitCode != 0) {
        List<String> lost =
            losses.inWords().stream()
                .filter(loss -> loss.contains("extension") || loss.startsWith("foreign"))
                .toList();
        throw failure(
            errors.inWords()
                + (lost.isEmpty()
                    ? ""
                    : "\nIt may need what could not be kept: " + String.join("; ", lost)));
      }
    } catch (IOException e) {
      throw failure(String.valueOf(e.getMessage()));
    }
  }

  private DumpFrame read(Path file, Outline outline) throws SQLException {
    Reader reader = new Reader(outline);
    try (DumpScript script = Dump.at(file).script(clients, false)) {
      script.accept(reader);
    } catch (IOException e) {
      throw failure(file.getFileName() + ": " + e.getMessage());
    }
    if (reader.frame.isCutShort()) {
      throw failure(file.getFileName() + DumpFrame.CUT_SHORT);
    }
    return reader.frame;
  }

  /** Prepares psql to run in the dump's folder, where a script's {@code \copy} finds its files. */
  private ProcessBuilder psql(Endpoint database) {
    List<String> command =
        new ArrayList<>(
            database.keyPassword() == null
                ? List.of()
                : List.of("/bin/sh", "-c", WITH_KEY_PASSWORD, "sh"));
    command.addAll(
        List.of(
            clients.program("psql").toString(),
            "--no-psqlrc",
            "--quiet",
            "--no-password",
            "--set=ON_ERROR_STOP=1",
            "--output=/dev/null",
            "--file=-",
            "--username=" + database.user(),
            "--dbname=" + new DatabaseUrl(database.url(), Map.of()).forLibpq()));
    ProcessBuilder psql =
        Processes.tied(command)
            .directory(requireNonNull(source.path().toAbsolutePath().getParent()).toFile());
    psql.environment().keySet().removeIf(name -> name.startsWith("PG"));
    psql.environment()
        .putAll(
            Map.of(
                "PGPASSWORD",
                database.password(),
                "KEY_PASSWORD",
                requireNonNullElse(database.keyPassword(), ""),
                "PGAPPNAME",
                "pgtrial",
                "LC_ALL",
                "C"));
    return psql;
  }

  private SQLException failure(String cause) {
    return new SQLException("restoring the dump " + source.name() + ": " + cause);
  }

  private static final class Reader implements DumpScript.Visitor {
    private final Outline outline;
    private final DumpFrame frame = new DumpFrame();

    Reader(Outline outline) {
      this.outline = outline;
    }

    @Override
    public void item(String text) throws IOException {
      // A later line of a statement may be part of a quoted value.
      text.lines().findFirst().ifPresent(frame::read);
      if (INCLUDE.matcher(text).matches()) {
        throw new IOException(
            "it includes another file, with "
                + Texts.cut(text.strip(), 200)
                + ". Join the files into one.");
      }
      try {
        outline.read(new NormalizedSql(new String(text.getBytes(ISO_8859_1), UTF_8)));
      } catch (ScriptError e) {
        throw new IOException(
            "it ends in the middle of a statement, so it has been cut short or is not SQL", e);
      }
    }

    @Override
    public void gap(String text) {
      frame.read(text);
    }
  }

  /**
   * Forwards the script to psql with every line in its place, so that psql's errors name the right
   * line.
   */
  private final class Forwarder implements DumpScript.Visitor {
    private final StatementFilter filter;
    private final LostDependents dependents;
    private final OutputStream pipe;

    Forwarder(StatementFilter filter, LostDependents dependents, OutputStream pipe) {
      this.filter = filter;
      this.dependents = dependents;
      this.pipe = pipe;
    }

    @Override
    public void item(String text) throws IOException {
      boolean leftOut =
          CONNECT.matcher(text).matches()
              || (!withRows && ROWS.matcher(text).matches())
              || (RESTRICT.matcher(text).matches()
                  && clients.version().major() < FIRST_VERSION_THAT_ALWAYS_RESTRICTS);
      Optional<String> passed = leftOut ? Optional.empty() : filter.apply(text);
      gap(dependents.takeCleanUp());
      gap(passed.map(dependents::guard).orElseGet(() -> lineBreaksOf(text)));
    }

    @Override
    public void rows(String text) throws IOException {
      gap(withRows ? text : lineBreaksOf(text));
    }

    @Override
    public void gap(String text) throws IOException {
      pipe.write(text.getBytes(ISO_8859_1));
    }

    private static String lineBreaksOf(String text) {
      return "\n".repeat((int) text.chars().filter(each -> each == '\n').count());
    }
  }
}
