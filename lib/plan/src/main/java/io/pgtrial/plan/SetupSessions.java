package io.pgtrial.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Marks where one session of a setup ends and the next begins: around each file, and between a
 * workload's setup and a variant's. A dump empties {@code search_path}, for example, and that must
 * not reach the migration after it.
 */
public final class SetupSessions {
  public static final String BOUNDARY = "DISCARD ALL";

  /** Begins an item of a setup that names the file of the next item. */
  public static final String FILE_MARK = "-- file: ";

  /** What to do with a file that a setup cannot take. */
  public static final String USE_A_DATASET =
      "Name the file as a dump under datasets in the agent's config, or with run --dataset NAME=PATH, and give the workload dataset: NAME.";

  private SetupSessions() {}

  /** The statements of two setups, the second in a new session. */
  public static List<String> join(List<String> first, List<String> second) {
    List<String> between = first.isEmpty() || second.isEmpty() ? List.of() : List.of(BOUNDARY);
    return Stream.of(first, between, second).flatMap(List::stream).toList();
  }

  /** The statements of each session, without the marks. */
  public static List<List<String>> split(List<String> statements) {
    List<List<String>> sessions = new ArrayList<>(List.of(new ArrayList<>()));
    for (String statement : statements) {
      if (statement.equals(BOUNDARY)) {
        sessions.add(new ArrayList<>());
      } else {
        sessions.getLast().add(statement);
      }
    }
    return sessions;
  }
}
