package io.pgtrial.document;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A value in a document. Scalars stay text until a reader asks for a type, so an unquoted {@code
 * 17.10} or {@code off} means what was written.
 */
public sealed interface Node {
  /** The line of a value that came from somewhere other than the document's text. */
  int NO_LINE = 0;

  /** The line of the value's key, or of the value itself in a list; counted from 1. */
  int line();

  /**
   * Text, a number or a truth value.
   *
   * @param quoted whether it was written as a string
   */
  record Scalar(String text, boolean quoted, int line) implements Node {}

  record Null(int line) implements Node {}

  record Sequence(List<Node> items, int line) implements Node {}

  record Mapping(Map<String, Node> entries, int line) implements Node {
    /** A copy in which the key has this value. */
    public Mapping with(String key, Node value) {
      Map<String, Node> copy = new LinkedHashMap<>(entries);
      copy.put(key, value);
      return new Mapping(copy, line);
    }
  }
}
