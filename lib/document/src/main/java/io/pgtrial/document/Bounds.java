package io.pgtrial.document;

/**
 * Holds one document to its limits while it is read. An alias or a param counts in full at each
 * use, so that a short text cannot grow without end.
 */
public final class Bounds {
  public static final int MAX_BYTES = 8 << 20;
  private static final int MAX_VALUES = 200_000;
  private static final int MAX_DEPTH = 32;

  private int values;
  private long characters;

  /** Counts one value at this depth, but not the values inside it. */
  void countValue(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new InvalidDocument(line, "values are nested more than " + MAX_DEPTH + " deep");
    }
    if (++values > MAX_VALUES) {
      throw tooLarge(MAX_VALUES + " values", line);
    }
  }

  public void countText(String text, int line) {
    characters += text.length();
    if (characters > MAX_BYTES) {
      throw tooLarge((MAX_BYTES >> 20) + " MiB of text", line);
    }
  }

  /** Counts a value and everything inside it. */
  public void countAll(Node node, int depth, int line) {
    countValue(depth, line);
    switch (node) {
      case Node.Null _ -> {}
      case Node.Scalar scalar -> countText(scalar.text(), line);
      case Node.Sequence list -> list.items().forEach(item -> countAll(item, depth + 1, line));
      case Node.Mapping mapping -> {
        mapping.entries().keySet().forEach(key -> countText(key, line));
        mapping.entries().values().forEach(value -> countAll(value, depth + 1, line));
      }
    }
  }

  private static InvalidDocument tooLarge(String limit, int line) {
    String message =
        "the document has more than %s, counting each use of an alias, a param or a file";
    return new InvalidDocument(line, message.formatted(limit));
  }
}
