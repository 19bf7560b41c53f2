package io.pgtrial.plan;

import io.pgtrial.api.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is done to a dataset after all setup. */
public enum Prepare {
  FREEZE("VACUUM (FREEZE, ANALYZE)"),
  VACUUM("VACUUM (ANALYZE)"),
  ANALYZE("ANALYZE"),
  NONE(null);

  private final @Nullable String statement;

  Prepare(@Nullable String statement) {
    this.statement = statement;
  }

  public Optional<String> statement() {
    return Optional.ofNullable(statement);
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
