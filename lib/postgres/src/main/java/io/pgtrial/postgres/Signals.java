package io.pgtrial.postgres;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Sends the signals that the JDK cannot: it has only TERM and KILL. */
public final class Signals {
  static final int INTERRUPT = 2;
  static final int QUIT = 3;
  public static final int CONTINUE = 18;
  public static final int STOP = 19;

  @SuppressWarnings("restricted")
  private static final MethodHandle KILL =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("kill"),
              FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT));

  private Signals() {}

  /** Sends a signal, and ignores a process that has already exited. */
  public static void send(long pid, int signal) {
    try {
      KILL.invokeExact((int) pid, signal);
    } catch (Throwable e) {
      throw new PostgresException("cannot signal PostgreSQL", e);
    }
  }
}
