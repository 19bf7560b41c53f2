package io.pgtrial.document;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses numbers with the decimal and grouping marks of any country. */
final class Decimals {
  private static final int MAX_LENGTH = 60;
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d+(_\\d+)*(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,2})?");
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2},\\d{3}");
  private static final Pattern GROUPED_BY_COMMAS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?");
  private static final Pattern GROUPED_BY_POINTS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}((\\.\\d{3})+,\\d+|(\\.\\d{3}){2,})");
  private static final Pattern SPACE_IN_NUMBER = Pattern.compile("(?<=\\d)[\\h'](?=\\d{3}(?!\\d))");

  private Decimals() {}

  /**
   * Reads {@code 1_000.5}, {@code 1,000.5}, {@code 1.000,5}, {@code 1 000} and {@code 2,5}, but not
   * {@code 1,000}.
   */
  static Optional<BigDecimal> parse(String text) {
    if (text.length() > MAX_LENGTH || isAmbiguous(text)) {
      return Optional.empty();
    }
    String number =
        SPACE_IN_NUMBER.matcher(text).replaceAll("").replaceAll("^\\h+|\\h+$", "").strip();
    if (GROUPED_BY_COMMAS.matcher(number).matches()) {
      number = number.replace(",", "");
    } else if (GROUPED_BY_POINTS.matcher(number).matches()) {
      number = number.replace(".", "");
    }
    return Optional.of(number.replace(',', '.'))
        .filter(PLAIN.asMatchPredicate())
        .map(plain -> new BigDecimal(plain.replace("_", "")));
  }

  static boolean isAmbiguous(String text) {
    return AMBIGUOUS.matcher(text.strip()).matches();
  }

  static String ambiguity(String text) {
    return "\"%s\" is ambiguous: its mark may group thousands or begin decimals. Write %s if you mean thousands."
        .formatted(text, text.replaceAll("[.,]", ""));
  }

  /**
   * Removes the underscores from a whole number such as {@code 1_000}, and leaves any other text
   * alone.
   */
  static String withoutUnderscores(String text) {
    return text.length() <= MAX_LENGTH && text.matches("-?[1-9]\\d{0,2}(_\\d{3})+")
        ? text.replace("_", "")
        : text;
  }
}
