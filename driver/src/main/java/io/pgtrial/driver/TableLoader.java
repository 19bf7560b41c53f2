package io.pgtrial.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Metric;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.BuiltIns;
import io.pgtrial.sql.Protocol;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.copy.CopyIn;

/** The {@code load} workload: the steps of {@code pgbench -i}, each timed. */
final class TableLoader implements Work {
  private static final int TELLERS_PER_BRANCH = 10;
  private static final int ACCOUNTS_PER_BRANCH = 100_000;
  private static final int CHUNK_BYTES = 64 << 10;
  private static final int LONGEST_ROW_BYTES = 64;
  private static final List<String> TABLES =
      List.of("pgbench_accounts", "pgbench_branches", "pgbench_history", "pgbench_tellers");

  private interface Step {
    void run() throws SQLException;
  }

  private final int scale;

  private final List<String> createTables;
  private final List<String> createKeys = BuiltIns.createPgbenchKeys();
  private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);

  TableLoader(int scale) {
    this.scale = scale;

    this.createTables = BuiltIns.createPgbenchTables(scale);
  }

  @Override
  public List<ParsedScript> scripts() {
    return List.of(ParsedScript.named("load"));
  }

  @Override
  public List<Client> connect(long seed, Wires wires) throws SQLException {
    Wire wire = wires.open(Protocol.SIMPLE);
    return List.of(new Client(wire, phase -> run(wire, phase)));
  }

  private void run(Wire wire, Phase phase) {
    long begin = phase.now();
    time(
        Metric.LOAD_DROP_MS,
        phase,
        () -> wire.execute("DROP TABLE IF EXISTS " + String.join(", ", TABLES)));
    time(Metric.LOAD_CREATE_MS, phase, () -> executeAll(wire, createTables));
    time(Metric.LOAD_GENERATE_MS, phase, () -> generate(wire));
    time(
        Metric.LOAD_VACUUM_MS,
        phase,
        () -> executeAll(wire, TABLES.stream().map(table -> "VACUUM ANALYZE " + table).toList()));
    time(Metric.LOAD_KEYS_MS, phase, () -> executeAll(wire, createKeys));
    long end = phase.now();
    phase.tally.succeeded(0, 0, begin, begin, end);
    phase.worked(begin, end);
    phase.ended(0, 1, 0);
  }

  /** Truncating in the same transaction is what lets COPY freeze the rows. */
  private void generate(Wire wire) throws SQLException {
    wire.execute("BEGIN");
    wire.execute("TRUNCATE " + String.join(", ", TABLES));
    copy(wire, "pgbench_branches", 1, false, "\\N");
    copy(wire, "pgbench_tellers", TELLERS_PER_BRANCH, true, "\\N");
    copy(wire, "pgbench_accounts", ACCOUNTS_PER_BRANCH, true, "");
    wire.execute("COMMIT");
  }

  /** Sends rows of a serial number, its branch if wanted, a zero balance and the filler. */
  private void copy(Wire wire, String table, int rowsPerBranch, boolean withBranch, String filler)
      throws SQLException {
    CopyIn copy = wire.copy().copyIn("COPY " + table + " FROM STDIN WITH (FREEZE ON)");
    long id = 0;
    for (int branch = 1; branch <= scale; branch++) {
      byte[] rest = ((withBranch ? "\t" + branch : "") + "\t0\t" + filler + "\n").getBytes(UTF_8);
      for (int row = 0; row < rowsPerBranch; row++) {
        chunk.put(Long.toString(++id).getBytes(UTF_8)).put(rest);
        if (chunk.remaining() < LONGEST_ROW_BYTES) {
          send(copy);
        }
      }
    }
    send(copy);
    copy.endCopy();
  }

  private void send(CopyIn copy) throws SQLException {
    copy.writeToCopy(chunk.array(), 0, chunk.position());
    chunk.clear();
  }

  private static void executeAll(Wire wire, List<String> statements) throws SQLException {
    for (String statement : statements) {
      wire.execute(statement);
    }
  }

  private static void time(Metric metric, Phase phase, Step step) {
    long begin = phase.now();
    try {
      step.run();
    } catch (SQLException e) {
      throw new LoadFailure("loading pgbench's tables", e);
    }
    phase.tally.stepTook(metric, phase.now() - begin);
  }
}
