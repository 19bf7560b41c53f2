package io.pgtrial.cli.local;

/** How long a service is needed, or will stay. A command joins only one that outlasts its need. */
public enum Lifetime {
  ONE_COMMAND,
  ONE_RUN,
  LASTING
}
