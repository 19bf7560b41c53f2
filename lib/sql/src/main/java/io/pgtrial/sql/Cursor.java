package io.pgtrial.sql;

import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in a script's text that knows its line. */
final class Cursor {
  /**
   * {@link #peek} returns this past the end. Scripts never hold a NUL, since PostgreSQL could not
   * take one.
   */
  static final char END = '\0';

  private final String text;
  private int position;
  private int line = 1;

  Cursor(String text) {
    this(text, 0);
  }

  /** Starts at a position in the text, and counts lines from there. */
  Cursor(String text, int position) {
    this.text = text;
    this.position = position;
  }

  int line() {
    return line;
  }

  int position() {
    return position;
  }

  boolean atEnd() {
    return position >= text.length();
  }

  char peek() {
    return peek(0);
  }

  char peek(int offset) {
    return position + offset < text.length() ? text.charAt(position + offset) : END;
  }

  boolean at(String prefix) {
    return text.startsWith(prefix, position);
  }

  boolean at(Pattern pattern) {
    return pattern.matcher(text).region(position, text.length()).lookingAt();
  }

  /** Consumes and returns one character. */
  String take() {
    advance(1);
    return since(position - 1);
  }

  void advance(int count) {
    for (int end = Math.min(position + count, text.length()); position < end; position++) {
      if (text.charAt(position) == '\n') {
        line++;
      }
    }
  }

  void skipWhile(IntPredicate wanted) {
    while (!atEnd() && wanted.test(peek())) {
      advance(1);
    }
  }

  boolean accept(String prefix) {
    boolean found = at(prefix);
    if (found) {
      advance(prefix.length());
    }
    return found;
  }

  /** Consumes and returns what the pattern matches here, if anything. */
  Optional<String> accept(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    advance(matcher.end() - position);
    return Optional.of(matcher.group());
  }

  String since(int start) {
    return text.substring(start, position);
  }

  ScriptError error(String message) {
    return new ScriptError(line, message);
  }
}
