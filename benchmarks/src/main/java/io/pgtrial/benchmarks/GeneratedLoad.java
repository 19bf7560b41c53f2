package io.pgtrial.benchmarks;

import io.pgtrial.agent.dataset.DatasetBuilder;
import io.pgtrial.agent.generated.GeneratedTables;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Generated;
import io.pgtrial.plan.WorkloadType;
import io.pgtrial.sql.Protocol;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * Compares loading the standard workloads' tables with COPY of the same rows from files, with the
 * same keys.
 */
final class GeneratedLoad {
  private static final List<Generated> DATASETS =
      List.of(
          new Generated(WorkloadType.ORDER_ENTRY, 4), new Generated(WorkloadType.ANALYTICS, 0.5));
  private static final String TABLES =
      "SELECT tablename FROM pg_tables WHERE schemaname = 'public'";

  private GeneratedLoad() {}

  static void compare(Workbench bench, int pairs) throws Exception {
    SideBySide.heading("load, ms", "COPY from files");
    try (TestedServer target = bench.start(Dataset.EMPTY, DatasetBuilder.SETTINGS);
        Wire wire = Wire.open(target.workload(), Protocol.SIMPLE)) {
      for (Generated tables : DATASETS) {
        millis(wire, () -> GeneratedTables.load(tables, wire));
        for (String table : wire.column(TABLES)) {
          try (OutputStream file =
              new BufferedOutputStream(Files.newOutputStream(bench.folder.resolve(table)))) {
            wire.copy().copyOut("COPY " + table + " TO STDOUT", file);
          }
        }
        SideBySide.print(
            tables.type() + " at " + tables.size(),
            pairs,
            () -> millis(wire, () -> GeneratedTables.load(tables, wire)),
            () -> millis(wire, () -> fromFiles(tables, wire, bench.folder)));
      }
    }
  }

  private static void fromFiles(Generated tables, Wire wire, Path folder)
      throws IOException, SQLException {
    wire.execute(GeneratedTables.sql(tables, "tables"));
    for (String table : wire.column(TABLES)) {
      try (InputStream file = Files.newInputStream(folder.resolve(table))) {
        wire.copy().copyIn("COPY " + table + " FROM STDIN", file);
      }
    }
    wire.execute(GeneratedTables.sql(tables, "keys"));
  }

  private static double millis(Wire wire, Workbench.Work load) throws Exception {
    wire.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    return Workbench.millis(load);
  }
}
