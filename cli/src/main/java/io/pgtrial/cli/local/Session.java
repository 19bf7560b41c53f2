package io.pgtrial.cli.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.UUID;

/** A command's use of a service. Closing it stops whatever the command started. */
public sealed interface Session extends Closeable permits Session.Joined, LocalSession {
  Address address();

  /**
   * Makes the run end if this command is killed, provided that this command started the service.
   */
  default void own(UUID run) throws IOException {}

  /** Throws {@link LaunchFailure} if a program that this command started has exited. */
  default void checkAlive() {}

  /** A service that someone else runs. */
  record Joined(Address address) implements Session {
    @Override
    public void close() {}
  }
}
