package io.pgtrial.disk;

import static io.pgtrial.disk.NativeCalls.call;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** The emulator's calls into libc. Those on the path of a request allocate nothing. */
final class SystemCalls {
  private static final int READ_WRITE = 2;
  private static final int NON_BLOCKING = 0x800;
  private static final int CLOSE_ON_EXEC = 0x80000;
  private static final int WILL_NEED = 3;
  private static final int SET_TIMER_SLACK = 29;
  private static final int SET_IO_FLUSHER = 57;
  private static final int FIFO_SCHEDULING = 1;
  private static final int HIGHEST_NICE_PRIORITY = -20;

  private static final MethodHandle POLL =
      function("ppoll", JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle READ =
      function("read", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle WRITE =
      function("write", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle READ_AT =
      function("pread", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle WRITE_AT =
      function("pwrite", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle ADVISE =
      function("posix_fadvise", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);

  private SystemCalls() {}

  static int pageBytes() {
    return call("getpagesize");
  }

  /** Opens a file for reading and writing, and returns its descriptor. */
  static int open(Path file) throws IOException {
    int descriptor = call("open", file, READ_WRITE | NON_BLOCKING | CLOSE_ON_EXEC);
    if (descriptor < 0) {
      throw new IOException("cannot open " + file);
    }
    return descriptor;
  }

  /** Mounts a FUSE file system that is one regular file, which only root may open. */
  static void mountFuse(int connection, Path file) throws IOException {
    String options = "fd=" + connection + ",rootmode=100000,user_id=0,group_id=0";
    if (call("mount", "pgtrial-disk", file, "fuse", 0L, options) != 0) {
      throw new IOException("cannot mount a FUSE file system, which needs CAP_SYS_ADMIN");
    }
  }

  /**
   * Makes the calling thread as punctual as the host allows: exact timers, and real-time priority
   * or else the highest ordinary one. It also keeps the thread from waiting for writeback when
   * memory is short, since that writeback could be waiting for this thread.
   */
  static void behaveLikeADevice() {
    call("prctl", SET_TIMER_SLACK, 1L, 0L, 0L, 0L);
    call("prctl", SET_IO_FLUSHER, 1L, 0L, 0L, 0L);
    try (Arena arena = Arena.ofConfined()) {
      if (call("sched_setscheduler", 0, FIFO_SCHEDULING, arena.allocateFrom(JAVA_INT, 1)) != 0) {
        call("nice", HIGHEST_NICE_PRIORITY);
      }
    }
  }

  static boolean sync(int descriptor) {
    return call("fdatasync", descriptor) == 0;
  }

  static boolean allocate(int descriptor, int mode, long offset, long bytes) {
    return call("fallocate", descriptor, mode, offset, bytes) == 0;
  }

  /** Waits for one descriptor, and says whether it has an event. */
  static boolean poll(MemorySegment descriptor, MemorySegment timeout) {
    return invoke(POLL, descriptor.address(), 1, timeout.address(), 0) > 0;
  }

  /** Starts to read a range into the page cache, and does not wait for it. */
  static void prefetch(int descriptor, long offset, long bytes) {
    invoke(ADVISE, descriptor, offset, bytes, WILL_NEED);
  }

  static long read(int descriptor, long address, long bytes) {
    return invoke(READ, descriptor, address, bytes, 0);
  }

  static long write(int descriptor, long address, long bytes) {
    return invoke(WRITE, descriptor, address, bytes, 0);
  }

  static long readAt(int descriptor, long address, long bytes, long offset) {
    return invoke(READ_AT, descriptor, address, bytes, offset);
  }

  static long writeAt(int descriptor, long address, long bytes, long offset) {
    return invoke(WRITE_AT, descriptor, address, bytes, offset);
  }

  private static long invoke(
      MethodHandle function, long first, long second, long third, long fourth) {
    try {
      return (long) function.invokeExact(first, second, third, fourth);
    } catch (Throwable e) {
      throw new IllegalStateException("a call into libc failed", e);
    }
  }

  /**
   * Links a function of up to four parameters, adapted to the one type that {@link #invoke} calls.
   */
  private static MethodHandle function(
      String name, MemoryLayout result, MemoryLayout... parameters) {
    MethodType wanted = MethodType.methodType(long.class, Collections.nCopies(4, long.class));
    MethodHandle exact = NativeCalls.link(name, FunctionDescriptor.of(result, parameters));
    List<Class<?>> unused = wanted.parameterList().subList(parameters.length, 4);
    return MethodHandles.explicitCastArguments(
        MethodHandles.dropArguments(exact, parameters.length, unused), wanted);
  }
}
