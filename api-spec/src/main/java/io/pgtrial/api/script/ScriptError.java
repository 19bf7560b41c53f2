package io.pgtrial.api.script;

/** A script or a piece of SQL cannot be read. */
public final class ScriptError extends RuntimeException {
  private final int line;

  ScriptError(int line, String message) {
    super("line " + line + ": " + message);
    this.line = line;
  }

  /** Counted from 1, within the script. */
  public int line() {
    return line;
  }
}
