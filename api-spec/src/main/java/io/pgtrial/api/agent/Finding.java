package io.pgtrial.api.agent;

import io.pgtrial.api.Words;
import org.jspecify.annotations.Nullable;

/**
 * What one check of a host found.
 *
 * @param remedy how to mend it, unless it is fine
 */
public record Finding(String check, Level level, String detail, @Nullable String remedy) {
  public enum Level {
    OK,
    /** Some plans will be unsupported, or measured less well. */
    WARNING,
    /** Plans will fail. */
    PROBLEM;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }

  public static Finding ok(String check, String detail) {
    return new Finding(check, Level.OK, detail, null);
  }

  public static Finding warning(String check, String detail, String remedy) {
    return new Finding(check, Level.WARNING, detail, remedy);
  }

  public static Finding problem(String check, String detail, String remedy) {
    return new Finding(check, Level.PROBLEM, detail, remedy);
  }
}
