package io.pgtrial.document;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people write them, in PostgreSQL's powers of 1024. */
public final class Sizes {
  private static final Pattern SIZE =
      Pattern.compile("(\\d[\\d_.,]{0,20})\\h*(?:b|([kmgt])(?:i?b)?)");

  private Sizes() {}

  /** Reads {@code 500MB}, {@code 1,5 GiB} or {@code 2g}, as bytes. */
  public static Optional<Long> parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return Optional.empty();
    }
    int power = size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2));
    return Decimals.parse(size.group(1))
        .map(amount -> (long) Math.scalb(amount.doubleValue(), 10 * power));
  }
}
