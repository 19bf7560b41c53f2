package io.pgtrial.driver.jdbc;

/** Receives the bodies of the messages in which the server sends results, as their bytes arrive. */
public interface ResultSink {
  /** Takes the next bytes of a RowDescription or a CommandComplete. */
  void append(byte[] bytes, int offset, int size);

  void endDescription();

  /** Takes the next bytes of a DataRow. */
  void appendRow(byte[] bytes, int offset, int size);

  void endCommand();
}
