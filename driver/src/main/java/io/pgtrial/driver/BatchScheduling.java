package io.pgtrial.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * Puts a thread under Linux's {@code SCHED_BATCH} policy, with which it preempts nobody when it
 * wakes. A client otherwise interrupts its backend at each reply, before that has gone back to
 * waiting, which costs both a context switch.
 */
@SuppressWarnings("restricted")
final class BatchScheduling {
  private static final int SCHED_BATCH = 3;
  private static final MethodHandle SET_SCHEDULER =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("sched_setscheduler"),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS));

  private BatchScheduling() {}

  /**
   * Applies the policy to the calling thread. If the kernel refuses, the thread simply keeps its
   * own policy.
   */
  static void adopt() {
    try (Arena arena = Arena.ofConfined()) {
      int _ = (int) SET_SCHEDULER.invokeExact(0, SCHED_BATCH, arena.allocateFrom(JAVA_INT, 0));
    } catch (Throwable e) {
      throw new IllegalStateException("a call into libc failed", e);
    }
  }
}
