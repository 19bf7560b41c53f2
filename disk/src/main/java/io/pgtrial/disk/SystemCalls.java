package io.pgtrial.disk;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** The emulator's calls into libc. Those on the path of a request allocate nothing. */
@SuppressWarnings("restricted")
final class SystemCalls {
  private static final int READ_WRITE = 2;
  private static final int NON_BLOCKING = 0x800;
  private static final int CLOSE_ON_EXEC = 0x80000;
  private static final int WILL_NEED = 3;
  private static final int SET_TIMER_SLACK = 29;
  private static final int SET_IO_FLUSHER = 57;
  private static final int FIFO_SCHEDULING = 1;
  private static final int HIGHEST_NICE_PRIORITY = -20;

  private static final MethodHandle OPEN = function("open", JAVA_INT, ADDRESS, JAVA_INT);
  private static final MethodHandle MOUNT =
      function("mount", JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
  private static final MethodHandle POLL =
      function("ppoll", JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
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
  private static final MethodHandle ALLOCATE =
      function("fallocate", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle SYNC = function("fdatasync", JAVA_INT, JAVA_INT);
  private static final MethodHandle CONTROL =
      function("prctl", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle SCHEDULE =
      function("sched_setscheduler", JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS);
  private static final MethodHandle NICE = function("nice", JAVA_INT, JAVA_INT);

  private static final MethodHandle PAGE_SIZE = function("getpagesize", JAVA_INT);

  private SystemCalls() {}

  static int pageBytes() {
    return call(PAGE_SIZE);
  }

  /** Opens a file for reading and writing, and returns its descriptor. */
  static int open(Path file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int descriptor =
          call(
              OPEN, arena.allocateFrom(file.toString()), READ_WRITE | NON_BLOCKING | CLOSE_ON_EXEC);
      if (descriptor < 0) {
        throw new IOException("cannot open " + file);
      }
      return descriptor;
    }
  }

  /** Mounts a FUSE file system that is one regular file, which only root may open. */
  static void mountFuse(int connection, Path file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      String options = "fd=" + connection + ",rootmode=100000,user_id=0,group_id=0";
      if (call(
              MOUNT,
              arena.allocateFrom("pgtrial-disk"),
              arena.allocateFrom(file.toString()),
              arena.allocateFrom("fuse"),
              0L,
              arena.allocateFrom(options))
          != 0) {
        throw new IOException("cannot mount a FUSE file system, which needs CAP_SYS_ADMIN");
      }
    }
  }

  /**
   * Makes the calling thread as punctual as the host allows: exact timers, and real-time priority
   * or else the highest ordinary one. It also keeps the thread from waiting for writeback when
   * memory is short, since that writeback could be waiting for this thread.
   */
  static void behaveLikeADevice() {
    call(CONTROL, SET_TIMER_SLACK, 1L, 0L, 0L, 0L);
    call(CONTROL, SET_IO_FLUSHER, 1L, 0L, 0L, 0L);
    try (Arena arena = Arena.ofConfined()) {
      if (call(SCHEDULE, 0, FIFO_SCHEDULING, arena.allocateFrom(JAVA_INT, 1)) != 0) {
        call(NICE, HIGHEST_NICE_PRIORITY);
      }
    }
  }

  static boolean sync(int descriptor) {
    return call(SYNC, descriptor) == 0;
  }

  static boolean allocate(int descriptor, int mode, long offset, long bytes) {
    return call(ALLOCATE, descriptor, mode, offset, bytes) == 0;
  }

  /** Waits for one descriptor, and says whether it has an event. */
  static boolean poll(MemorySegment descriptor, MemorySegment timeout) {
    try {
      return (int) POLL.invokeExact(descriptor, 1L, timeout, MemorySegment.NULL) > 0;
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /** Starts to read a range into the page cache, and does not wait for it. */
  static void prefetch(int descriptor, long offset, long bytes) {
    try {
      int _ = (int) ADVISE.invokeExact(descriptor, offset, bytes, WILL_NEED);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static long read(int descriptor, long address, long bytes) {
    return transfer(READ, descriptor, address, bytes);
  }

  static long write(int descriptor, long address, long bytes) {
    return transfer(WRITE, descriptor, address, bytes);
  }

  static long readAt(int descriptor, long address, long bytes, long offset) {
    return transfer(READ_AT, descriptor, address, bytes, offset);
  }

  static long writeAt(int descriptor, long address, long bytes, long offset) {
    return transfer(WRITE_AT, descriptor, address, bytes, offset);
  }

  private static long transfer(MethodHandle function, int descriptor, long address, long bytes) {
    try {
      return (long) function.invokeExact(descriptor, address, bytes);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  private static long transfer(
      MethodHandle function, int descriptor, long address, long bytes, long offset) {
    try {
      return (long) function.invokeExact(descriptor, address, bytes, offset);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  private static int call(MethodHandle function, Object... arguments) {
    try {
      return (int) function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  private static IllegalStateException failure(Throwable cause) {
    return new IllegalStateException("a call into libc failed", cause);
  }

  private static MethodHandle function(
      String name, MemoryLayout result, MemoryLayout... parameters) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, parameters));
  }
}
