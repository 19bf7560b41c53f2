package io.pgtrial.sql;

/** A script or a piece of SQL cannot be read. */
public final class ScriptError extends RuntimeException {
  private final int line;

  ScriptError(int line, String message) {
    super("line " + line + ": " + message);
    this.line = line;
  }

  /** Returns the line within the script, counted from 1. */
  public int line() {
    return line;
  }
}
