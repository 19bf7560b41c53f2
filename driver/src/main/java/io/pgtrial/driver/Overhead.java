package io.pgtrial.driver;

import com.sun.management.OperatingSystemMXBean;
import io.pgtrial.api.Latencies;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** The CPU and garbage collection time that this JVM has used, in all or between two readings. */
record Overhead(long cpuNanos, long gcMillis) {
  static final Overhead NONE = new Overhead(0, 0);

  /** The driver counts as the bottleneck above this share of the cores that its clients can use. */
  private static final double MAX_CPU_SHARE = 0.6;

  private static final double MAX_GC_SHARE = 0.05;

  /** A shorter measurement is not judged, since the kernel counts CPU time in coarse ticks. */
  private static final long SHORTEST_JUDGED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  static Overhead soFar() {
    return new Overhead(
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
        gcMillisSoFar());
  }

  static long gcMillisSoFar() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }

  Overhead plusSince(Overhead before) {
    Overhead now = soFar();
    return new Overhead(
        cpuNanos + now.cpuNanos - before.cpuNanos, gcMillis + now.gcMillis - before.gcMillis);
  }

  boolean saturates(long elapsedNanos, int clients) {
    int cores = Math.min(clients, Runtime.getRuntime().availableProcessors());
    return elapsedNanos >= SHORTEST_JUDGED_NANOS
        && ((double) cpuNanos > MAX_CPU_SHARE * cores * (double) elapsedNanos
            || (double) gcMillis > MAX_GC_SHARE * Latencies.millis((double) elapsedNanos));
  }
}
