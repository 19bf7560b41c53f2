package io.pgtrial.agent.existing;

import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.launch.LockFile;
import io.pgtrial.postgres.PostgresException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rolls back the changes to existing servers that the journal lists. It can be cut short at any
 * point and run again.
 */
public final class TargetRollback {
  private static final Logger log = LoggerFactory.getLogger(TargetRollback.class);
  private static final Duration LOCK_WAIT = Duration.ofMinutes(30);

  /**
   * An entry that is still in the journal.
   *
   * @param halts the server may be down or misconfigured, and not merely have a scratch database
   *     left
   */
  public record Unfinished(String target, String reason, boolean halts) {
    public Finding finding() {
      return Finding.problem(
          "target " + target, reason, "Repair the server or its commands. The agent keeps trying.");
    }
  }

  private TargetRollback() {}

  /**
   * {@link RollbackWatchdog} runs this when the agent has died. The arguments are the journal's
   * folder and one entry's prefix, since a new agent may have made other entries by now.
   */
  public static void main(String[] args) throws IOException {
    Journal journal = new Journal(Path.of(args[0]));
    System.exit(some(journal, Map.of(), entry -> entry.prefix().equals(args[1])).isEmpty() ? 0 : 1);
  }

  /**
   * Rolls back every entry, even if interrupted. A target's current config is preferred to the
   * journal's, since its password may be newer.
   */
  public static List<Unfinished> all(Journal journal, Map<String, TargetConfig> configured) {
    return some(journal, configured, _ -> true);
  }

  static List<Unfinished> some(
      Journal journal, Map<String, TargetConfig> configured, Predicate<Journal.Entry> wanted) {
    return Uninterrupted.call(
        () -> {
          List<Unfinished> unfinished = new ArrayList<>();
          try (var _ =
              LockFile.acquire(journal.folder.resolve("lock"), LOCK_WAIT)
                  .orElseThrow(() -> new IOException("another process holds the journal"))) {
            for (Journal.Entry entry : journal.entries().stream().filter(wanted).toList()) {
              undo(updated(entry, configured.get(entry.target().name())), journal)
                  .ifPresent(unfinished::add);
            }
          }
          return unfinished;
        });
  }

  /**
   * Updates an entry from the current config, except for the include file, to which the journal's
   * saved bytes belong.
   */
  private static Journal.Entry updated(Journal.Entry entry, @Nullable TargetConfig now) {
    Function<TargetConfig, List<Object>> identity =
        target ->
            List.of(
                target.url().jdbcUrl(),
                Optional.ofNullable(target.control()).map(TargetConfig.Control::includeFile));
    return now != null && identity.apply(now).equals(identity.apply(entry.target()))
        ? new Journal.Entry(now, entry.prefix(), entry.includeFile())
        : entry;
  }

  private static Optional<Unfinished> undo(Journal.Entry entry, Journal journal) {
    String name = entry.target().name();
    boolean halts = true;
    try {
      if (entry.target().control() != null) {
        new ServerControl(entry, journal).rollBack();
      }
      halts = false;
      TargetSessions.endAll(entry.target(), entry.prefix());
      ScratchDatabase.dropAll(entry.target().admin(), entry.prefix());
      journal.strike(entry);
      log.info("target {} is back as it was", name);
      return Optional.empty();
    } catch (IOException | SQLException | PostgresException e) {
      String what =
          halts
              ? "put target " + name + " back"
              : "end the sessions and drop the scratch databases on target " + name;
      String cause = String.valueOf(e instanceof IOException ? e : e.getMessage());
      String reason = "cannot " + what + ": " + Texts.reason(cause);
      log.error("{}", reason);
      return Optional.of(new Unfinished(name, reason, halts));
    }
  }
}
