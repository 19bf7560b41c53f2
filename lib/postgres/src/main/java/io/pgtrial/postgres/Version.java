package io.pgtrial.postgres;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A PostgreSQL version.
 *
 * @param minor -1 before the first release of a major version, as in {@code 19beta1}
 */
public record Version(int major, int minor, String text) implements Comparable<Version> {
  private static final Pattern BANNER =
      Pattern.compile("\\(PostgreSQL\\) ((\\d+)(?:\\.(\\d+)|[a-z]+\\d*))");

  /** Reads the output of {@code postgres --version}. */
  static Version fromBanner(String banner) {
    Matcher matcher = BANNER.matcher(banner);
    if (!matcher.find()) {
      throw new PostgresException("not a PostgreSQL version: " + banner.strip());
    }
    String minor = matcher.group(3);
    return new Version(
        Integer.parseInt(matcher.group(2)),
        minor == null ? -1 : Integer.parseInt(minor),
        matcher.group(1));
  }

  /** Whether the text is a version, such as 18 or 17.10, and not the name of an installation. */
  static boolean isNumber(String wanted) {
    return wanted.matches("[1-9]\\d{0,2}(\\.\\d{1,3})?");
  }

  /** Whether this is what a plan means by {@code 18} (any minor) or {@code 17.10} (that minor). */
  boolean satisfies(String wanted) {
    return wanted.equals(String.valueOf(major)) || wanted.equals(text);
  }

  @Override
  public int compareTo(Version other) {
    return major != other.major
        ? Integer.compare(major, other.major)
        : Integer.compare(minor, other.minor);
  }

  @Override
  public String toString() {
    return text;
  }
}
