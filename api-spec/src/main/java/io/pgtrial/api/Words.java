package io.pgtrial.api;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between enum constants and their spelling in plans, JSON and SQL. */
public final class Words {
  private Words() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static <E extends Enum<E>> Optional<E> parse(Class<E> type, @Nullable String word) {
    return Arrays.stream(type.getEnumConstants())
        .filter(each -> each.toString().equals(word))
        .findFirst();
  }
}
