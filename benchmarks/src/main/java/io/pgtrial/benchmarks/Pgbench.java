package io.pgtrial.benchmarks;

import io.pgtrial.agent.testbed.Target;
import io.pgtrial.postgres.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The real pgbench, over loopback TCP as the engine is. */
record Pgbench(Installation postgres, Target target) {
  /**
   * The fields of /proc/self/stat, after the name, with the CPU time of children that have exited.
   */
  private static final int CHILDREN_USER = 13;

  private static final int CHILDREN_SYSTEM = 14;
  private static final double MICROS_PER_TICK = 10_000;

  /** The options are separated by spaces. */
  Figures run(String options) throws IOException, InterruptedException {
    ProcessBuilder pgbench =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(postgres.program("pgbench").toString()),
                    Stream.of(options.split(" ", -1)))
                .toList());
    pgbench.environment().keySet().removeIf(name -> name.startsWith("PG"));
    pgbench
        .environment()
        .putAll(
            Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                String.valueOf(target.workload().port()),
                "PGUSER",
                target.workload().user(),
                "PGPASSWORD",
                target.workload().password(),
                "PGSSLMODE",
                "disable",
                "PGGSSENCMODE",
                "disable",
                "LC_ALL",
                "C"));
    double cpuBefore = childrensCpuMicros();
    String output = Workbench.run(pgbench);
    return new Figures(
        number(output, "tps = "),
        (childrensCpuMicros() - cpuBefore) / number(output, "actually processed: "),
        number(output, "schedule lag: avg "),
        1000 * number(output, "done in "));
  }

  private static double number(String output, String label) {
    Matcher number = Pattern.compile(label + "([\\d.]+)").matcher(output);
    return number.find() ? Double.parseDouble(number.group(1)) : Double.NaN;
  }

  private static double childrensCpuMicros() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Double.parseDouble(fields[CHILDREN_USER]) + Double.parseDouble(fields[CHILDREN_SYSTEM]))
        * MICROS_PER_TICK;
  }
}
