package io.pgtrial.driver.evaluation;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One client's variable. One that was given as text goes into SQL as that text, and is read as a
 * value only when an expression needs one.
 */
public final class Variable {
  private static final Pattern INTEGER = Pattern.compile("\\s*[+-]?\\d+");
  private static final Pattern DOUBLE =
      Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern INFINITY = Pattern.compile("(?i)\\s*[+-]?inf(inity)?");

  private final String name;
  private final Value value = new Value();
  private boolean hasValue;
  private @Nullable String text;

  Variable(String name) {
    this.name = name;
  }

  public void set(Value newValue) {
    value.set(newValue);
    hasValue = true;
    text = null;
  }

  public void set(String newText) {
    hasValue = false;
    text = newText;
  }

  /** Whether {@link #integer} is the variable's whole value, so that binding it needs no string. */
  public boolean isPlainInteger() {
    return hasValue && text == null && value.type() == Value.Type.INTEGER;
  }

  public long integer() {
    return value.asInteger();
  }

  /** Returns the text that stands for the variable in SQL, or null if it is unset. */
  public @Nullable String text() {
    return text != null || !hasValue ? text : value.toString();
  }

  Value value() {
    if (!hasValue) {
      if (text == null) {
        throw new EvaluationError("the variable \"" + name + "\" is not set");
      }
      parse(text);
      hasValue = true;
    }
    return value;
  }

  private void parse(String source) {
    String word = source.toLowerCase(Locale.ROOT);
    if (word.isEmpty()) {
      throw malformed(source);
    } else if (word.equals("null")) {
      value.setNull();
    } else if ("true".startsWith(word) || "yes".startsWith(word) || word.equals("on")) {
      value.set(true);
    } else if ("false".startsWith(word)
        || "no".startsWith(word)
        || word.equals("off")
        || word.equals("of")) {
      value.set(false);
    } else if (INTEGER.matcher(source).matches()) {
      try {
        value.set(Long.parseLong(source.strip()));
      } catch (NumberFormatException _) {
        throw malformed(source);
      }
    } else if (INFINITY.matcher(source).matches()) {
      value.set(source.contains("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    } else if (word.equals("nan")) {
      value.set(Double.NaN);
    } else if (DOUBLE.matcher(source).matches() && Double.isFinite(Double.parseDouble(source))) {
      value.set(Double.parseDouble(source));
    } else {
      throw malformed(source);
    }
  }

  private EvaluationError malformed(String source) {
    return new EvaluationError(
        "the variable \"%s\" is \"%s\", which is not a number or a boolean"
            .formatted(name, source));
  }
}
