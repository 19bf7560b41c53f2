package io.pgtrial.driver.answers;

import io.pgtrial.driver.jdbc.ResultDigest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** All that one execution returned and wrote, or the error that it ended with. */
sealed interface Answer {
  /** The error's text begins with the SQLSTATE, and may hold private values. */
  record Failed(String sqlState, String error) implements Answer {}

  /**
   * The answer of an execution that worked.
   *
   * @param parts one for each statement, one for each table that it could have written, and one for
   *     its notifications
   * @param lockedWhole the tables that it locked exclusively, as TRUNCATE and DROP do, which no
   *     counter of rows shows
   */
  record Worked(List<Part> parts, Set<String> lockedWhole, Reads reads, Duration took)
      implements Answer {
    private static final Set<String> WRITING = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");

    Optional<Part> part(Source source) {
      return parts.stream().filter(part -> part.source().equals(source)).findFirst();
    }

    boolean hasUnreadRows() {
      return parts.stream().anyMatch(Part::unread);
    }

    /**
     * Whether it is a write that found no row. The command tags tell that, except of a write inside
     * a WITH clause or a function, which only the tables' counters show.
     */
    boolean changedNoRow() {
      List<Part> tagged =
          parts.stream().filter(part -> WRITING.contains(part.digest().command())).toList();
      List<Part> writes =
          tagged.isEmpty()
              ? parts.stream().filter(part -> part.source() instanceof Table).toList()
              : tagged;
      return !writes.isEmpty() && writes.stream().allMatch(part -> part.count() == 0);
    }
  }

  /**
   * The rows that a statement returned, or those that the execution stored in a table.
   *
   * @param count for a table, the rows that were inserted, updated or deleted
   * @param types the name of each column's type
   * @param unread whether the rows could not be read, so that only their count is known
   */
  record Part(Source source, long count, ResultDigest digest, List<String> types, boolean unread) {
    List<String> names() {
      return digest.columns().stream().map(ResultDigest.Column::name).toList();
    }
  }

  sealed interface Source {}

  /** A statement of the execution's body, counted from 0. */
  record Statement(int index) implements Source {}

  /** A table by its qualified name. A partition counts as its root. */
  record Table(String name) implements Source {}

  /** What NOTIFY and pg_notify would send at the COMMIT. Only their count is known. */
  record Notifications() implements Source {}

  /** The relations that an execution used, as its locks show. */
  enum Reads {
    NOTHING,
    CATALOGS_ONLY,
    USER_DATA
  }
}
