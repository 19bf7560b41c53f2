package io.pgtrial.driver;

import io.pgtrial.driver.jdbc.Parameterized;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Command;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements between {@code \startpipeline} and {@code \endpipeline}, sent as one batch. */
final class Pipeline {
  private final Wire wire;
  private final List<Command.Sql> statements = new ArrayList<>();
  private final List<@Nullable String> values = new ArrayList<>();

  /**
   * A pipeline is cached for each sequence of statements, since branches can vary it from one
   * transaction to the next.
   */
  private final Map<List<Command.Sql>, Parameterized> shapes = new HashMap<>();

  private boolean open;
  private int lastIndex;

  Pipeline(Wire wire) {
    this.wire = wire;
  }

  boolean isOpen() {
    return open;
  }

  boolean isEmpty() {
    return statements.isEmpty();
  }

  /** The index of the statement that was added last. */
  int lastIndex() {
    return lastIndex;
  }

  /** Discards the queued statements, and marks the pipeline as open or closed. */
  void reset(boolean open) {
    this.open = open;
    statements.clear();
    values.clear();
  }

  /** Queues a statement with the values that its variables have now. */
  void add(SqlStep step) {
    statements.add(step.sql());
    step.variables().forEach(variable -> values.add(variable.text()));
    lastIndex = step.index();
  }

  void send() throws SQLException {
    Parameterized batch = shapes.get(statements);
    if (batch == null) {
      batch = wire.parameterize(statements);
      shapes.put(List.copyOf(statements), batch);
    }
    for (int index = 0; index < values.size(); index++) {
      batch.set(index, values.get(index));
    }
    wire.execute(batch, null);
  }
}
