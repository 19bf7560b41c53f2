package io.pgtrial.agent.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A statement of a dataset's setup failed. */
public final class SetupFailure extends SQLException {
  private final int fromEnd;

  SetupFailure(String message, int fromEnd, SQLException cause) {
    super(message, cause);
    this.fromEnd = fromEnd;
  }

  /**
   * The statement's file and line. The origins are those of the setup's last statements, since
   * built-in ones have none.
   */
  public Optional<String> origin(List<String> origins) {
    return fromEnd <= origins.size()
        ? Optional.of(origins.get(origins.size() - fromEnd))
        : Optional.empty();
  }
}
