package io.pgtrial.disk;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Calls libc's functions by their names. */
public final class NativeCalls {
  private static final Map<String, MethodHandle> LINKED = new ConcurrentHashMap<>();

  private NativeCalls() {}

  /**
   * Calls a function that returns an int. Each argument is an int, a long, a segment, or a text or
   * path, which becomes a C string. The first call fixes the function's signature.
   */
  public static int call(String name, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      List<Object> values = Stream.of(arguments).map(argument -> toC(argument, arena)).toList();
      MemoryLayout[] layouts =
          values.stream().map(NativeCalls::layout).toArray(MemoryLayout[]::new);
      MethodHandle function =
          LINKED.computeIfAbsent(name, _ -> link(name, FunctionDescriptor.of(JAVA_INT, layouts)));
      return invoke(function, values.toArray());
    }
  }

  public static int invoke(MethodHandle function, Object... arguments) {
    try {
      return (int) function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("a call into libc failed", e);
    }
  }

  @SuppressWarnings("restricted")
  public static MethodHandle link(String name, FunctionDescriptor type, Linker.Option... options) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type, options);
  }

  private static Object toC(Object argument, Arena arena) {
    return argument instanceof String || argument instanceof Path
        ? arena.allocateFrom(argument.toString())
        : argument;
  }

  private static MemoryLayout layout(Object value) {
    return value instanceof Integer ? JAVA_INT : value instanceof Long ? JAVA_LONG : ADDRESS;
  }
}
