package io.pgtrial.plan;

import static io.pgtrial.document.ValueType.TEXT;
import static io.pgtrial.document.ValueType.TEXTS;

import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Reads PostgreSQL's settings in a plan. Their names are in lower case from here on. */
final class Settings {
  private static final Pattern NAME =
      Pattern.compile("[a-z_][a-z0-9_]{0,62}(\\.[a-z_][a-z0-9_]{0,62}){0,3}");
  private static final Map<String, String> KEY_NAMES =
      Map.of("pattern", "^[A-Za-z_][A-Za-z0-9_.]*$");

  static final ValueType<Map<String, String>> TYPE =
      TEXTS.where("propertyNames", KEY_NAMES).readBy(field -> read(field, Settings::value));

  /** The values to try for each setting. */
  static final ValueType<Map<String, List<String>>> MATRIX =
      TEXT.oneOrMany()
          .byName()
          .where("propertyNames", KEY_NAMES)
          .readBy(field -> read(field, Settings::values));

  private Settings() {}

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  private static <T> Optional<Map<String, T>> read(
      Field field, BiFunction<String, Field, T> reader) {
    Map<String, T> values = new LinkedHashMap<>();
    for (Map.Entry<String, Field> entry : field.entries().entrySet()) {
      String name = entry.getKey().toLowerCase(Locale.ROOT);
      Field value = entry.getValue();
      if (!isName(name)) {
        value.reject("this is not the name of a setting: use letters, digits, _ and .");
      } else if (values.containsKey(name)) {
        value.reject("the setting " + name + " is given twice");
      } else {
        values.put(name, reader.apply(name, value));
      }
    }
    return Optional.of(values);
  }

  private static List<String> values(String setting, Field list) {
    return list.required().oneOrMany().stream().map(each -> value(setting, each)).toList();
  }

  private static String value(String setting, Field field) {
    if (field.node() instanceof Node.Sequence) {
      field.reject("expected one value, found a list. To try several, use a variant's matrix");
    }
    String text = field.required().literal().orElse("");
    return switch (setting) {
      case Variant.DATA_CHECKSUMS -> field.flag().orElse(true) ? "on" : "off";
      case Variant.IO_METHOD -> text.toLowerCase(Locale.ROOT);
      default -> text;
    };
  }
}
