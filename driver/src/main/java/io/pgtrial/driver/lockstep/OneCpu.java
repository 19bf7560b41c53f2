package io.pgtrial.driver.lockstep;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.pgtrial.driver.jdbc.Wire;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Keeps the calling thread and the backends that it talks to on one CPU, until it is closed.
 *
 * <p>In lockstep only one of them runs at a time. A backend that the kernel has put on another CPU
 * must first wake it, which can double a short statement's time, and does so for a whole run of
 * executions. Parallel workers are children of the postmaster, so they still get every CPU.
 */
@SuppressWarnings("restricted")
public final class OneCpu implements AutoCloseable {
  private static final int THIS_THREAD = 0;
  private static final int MASK_BYTES = 128;
  private static final MethodHandle GET = affinityCall("sched_getaffinity");
  private static final MethodHandle SET = affinityCall("sched_setaffinity");

  private final BitSet allowed = call(GET, THIS_THREAD, new BitSet());
  private final BitSet chosen = new BitSet();

  /** The number chooses among the CPUs that the thread may use. */
  public OneCpu(int number) {
    allowed.stream()
        .skip(Math.floorMod(number, Math.max(1, allowed.cardinality())))
        .findFirst()
        .ifPresent(chosen::set);
    call(SET, THIS_THREAD, chosen);
  }

  /** The wire's server must be on this host. One that is confined to other CPUs stays on them. */
  public void admit(Wire wire) {
    if (call(GET, wire.backend(), new BitSet()).intersects(chosen)) {
      call(SET, wire.backend(), chosen);
    }
  }

  @Override
  public void close() {
    call(SET, THIS_THREAD, allowed);
  }

  /** Returns the mask as the call has left it. If the kernel refuses, nothing changes. */
  private static BitSet call(MethodHandle function, int process, BitSet cpus) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask =
          arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(cpus.toByteArray(), MASK_BYTES));
      int _ = (int) function.invokeExact(process, (long) MASK_BYTES, mask);
      return BitSet.valueOf(mask.toArray(JAVA_BYTE));
    } catch (Throwable e) {
      throw new IllegalStateException("a call into libc failed", e);
    }
  }

  private static MethodHandle affinityCall(String name) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name),
        FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS));
  }
}
