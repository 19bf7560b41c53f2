package io.pgtrial.agent.linux;

import static io.pgtrial.disk.NativeCalls.call;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.pgtrial.disk.NativeCalls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** The Linux calls that the JDK lacks. */
public final class Libc {
  private static final int READ_ONLY = 0;
  private static final int DONT_NEED = 4;
  private static final long IO_URING_SETUP = 425;
  private static final int NOT_PERMITTED = 1;
  private static final int NO_SUCH_CALL = 38;

  /** Pages of a file, and how many of them the page cache holds. */
  public record Pages(long all, long resident) {}

  public enum IoUring {
    AVAILABLE,
    FORBIDDEN,
    MISSING
  }

  private Libc() {}

  /** Writes out everything dirty on the file system that holds the path. */
  public static void syncFileSystem(Path path) throws IOException {
    onDescriptor(path, "sync", descriptor -> call("syncfs", descriptor));
  }

  /** Drops a file's clean pages. */
  public static void evict(Path file) throws IOException {
    onDescriptor(file, "evict", descriptor -> call("posix_fadvise", descriptor, 0L, 0L, DONT_NEED));
  }

  /**
   * Counts a file's cached pages. Mapping a file reads none of it, so counting does not change the
   * cache.
   */
  public static Pages pages(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file);
        Arena arena = Arena.ofConfined()) {
      long bytes = channel.size();
      if (bytes == 0) {
        return new Pages(0, 0);
      }
      MemorySegment states = arena.allocate(Math.ceilDiv(bytes, call("getpagesize")));
      if (call(
              "mincore", channel.map(FileChannel.MapMode.READ_ONLY, 0, bytes, arena), bytes, states)
          != 0) {
        throw new IOException("cannot tell how much of " + file + " is cached");
      }
      long resident = 0;
      for (byte state : states.toArray(JAVA_BYTE)) {
        resident += state & 1;
      }
      return new Pages(states.byteSize(), resident);
    }
  }

  /**
   * Returns the exact CPU time of all of a process's threads, which /proc has only in ticks of 10
   * ms.
   */
  public static Optional<Double> cpuMillis(long pid) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment clock = arena.allocate(JAVA_INT);
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      if (call("clock_getcpuclockid", (int) pid, clock) != 0
          || call("clock_gettime", clock.get(JAVA_INT, 0), time) != 0) {
        return Optional.empty();
      }
      long[] secondsAndNanos = time.toArray(JAVA_LONG);
      return Optional.of(1e3 * (double) secondsAndNanos[0] + (double) secondsAndNanos[1] / 1e6);
    }
  }

  /** Confines a thread to these CPUs, and does nothing if it has exited. */
  static void setAffinity(int thread, List<Integer> cpus) {
    BitSet mask = new BitSet();
    cpus.forEach(mask::set);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocateFrom(JAVA_LONG, mask.toLongArray());
      call("sched_setaffinity", thread, words.byteSize(), words);
    }
  }

  /**
   * Probes for io_uring by asking for a ring of no entries, which a kernel that has io_uring
   * refuses as a bad argument.
   */
  public static IoUring ioUring() {

    MethodHandle syscall =
        NativeCalls.link(
            "syscall",
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.captureCallState("errno"),
            Linker.Option.firstVariadicArg(1));
    try (Arena arena = Arena.ofConfined()) {
      StructLayout layout = Linker.Option.captureStateLayout();
      MemorySegment state = arena.allocate(layout);
      NativeCalls.invoke(syscall, state, IO_URING_SETUP, 0L, 0L);
      return switch (state.get(
          JAVA_INT, layout.byteOffset(MemoryLayout.PathElement.groupElement("errno")))) {
        case NOT_PERMITTED -> IoUring.FORBIDDEN;
        case NO_SUCH_CALL -> IoUring.MISSING;
        default -> IoUring.AVAILABLE;
      };
    }
  }

  private static void onDescriptor(Path path, String verb, IntUnaryOperator action)
      throws IOException {
    int descriptor = call("open", path, READ_ONLY);
    if (descriptor < 0) {
      throw new IOException("cannot open " + path);
    }
    try {
      if (action.applyAsInt(descriptor) != 0) {
        throw new IOException("cannot " + verb + " " + path);
      }
    } finally {
      call("close", descriptor);
    }
  }
}
