package io.pgtrial.traffic;

import io.pgtrial.launch.Secrets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a shape by its verb, its first table and the first column that it filters on, as in {@code
 * select-orders-by-invoice-3fa29c}. The name depends on the shape alone, so it is the same in every
 * log, and an accepted difference cannot pass to another statement.
 */
public final class ShapeName {
  private static final int HASH_DIGITS = 6;

  private static final Pattern VERB = Pattern.compile("\\w+");
  private static final Pattern TABLE =
      Pattern.compile(
          "(?<!extract \\( \\w{1,20} )\\b(?:from|into|update|call) (?:only )?(?:\\S+ \\. )?\"?(\\w{1,40})");
  private static final Pattern COLUMN =
      Pattern.compile(
          "\\bwhere (?:\\( |not |\\w+ \\( )*+(?:\\S+ \\. )*+\"?(?!select\\b)([A-Za-z_]\\w{0,29})");

  private ShapeName() {}

  public static String of(String shape) {
    return part(VERB, 0, "", shape)
        + part(TABLE, 1, "-", shape)
        + part(COLUMN, 1, "-by-", shape)
        + "-"
        + Secrets.sha256(shape).substring(0, HASH_DIGITS);
  }

  private static String part(Pattern pattern, int group, String prefix, String shape) {
    Matcher found = pattern.matcher(shape);
    return found.find() ? prefix + found.group(group) : "";
  }
}
