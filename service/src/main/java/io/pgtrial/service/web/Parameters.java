package io.pgtrial.service.web;

import io.pgtrial.api.Words;
import java.util.List;
import java.util.Locale;

/** Reads query parameters. */
public final class Parameters {
  private Parameters() {}

  public static <E extends Enum<E>> E word(String name, Class<E> type, String text) {
    return Words.parse(type, text.toLowerCase(Locale.ROOT))
        .orElseThrow(
            () ->
                Refusal.badRequest(
                    "%s must be one of %s, found \"%s\""
                        .formatted(name, List.of(type.getEnumConstants()), text)));
  }
}
