package io.pgtrial.cli.local;

/**
 * How long a service is needed, or will stay. A command joins only a service that will stay as long
 * as the command needs it.
 */
public enum Lifetime {
  ONE_COMMAND,
  ONE_RUN,
  LASTING;

  boolean covers(Lifetime need) {
    return this == LASTING || compareTo(need) > 0;
  }
}
