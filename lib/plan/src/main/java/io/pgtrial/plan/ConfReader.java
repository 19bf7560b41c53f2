package io.pgtrial.plan;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.document.Field;
import io.pgtrial.document.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the text of a {@code postgresql.conf} as the server does: the last line for a setting
 * counts.
 */
final class ConfReader {
  private static final int MAX_SETTINGS = 2000;

  /**
   * Any Unicode space separates, since text that was copied from a web page can have no-break
   * spaces.
   */
  private static final Pattern LINE =
      Pattern.compile(
          "\\s*+(?:([A-Za-z_][\\w.]*+)\\s*+=?\\s*+(?:'((?:[^'\\\\]++|\\\\.|'')*+)'|([^\\s#'\";=]++))\\s*+;?\\s*+)?(?:#.*+)?",
          Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

  private static final Pattern ESCAPE = Pattern.compile("''|\\\\([0-7]{1,3}|.)");

  /**
   * Matches {@code ALTER SYSTEM SET} and SQL comments, since tuning tools also give their advice in
   * that form.
   */
  private static final Pattern ALTER_SYSTEM =
      Pattern.compile("(?i)^\\s*(ALTER SYSTEM SET\\b|--.*)");

  static final ValueType<Map<String, String>> TYPE =
      InlineText.TYPE.oneOrMany().readBy(field -> Optional.of(read(field)));

  private ConfReader() {}

  /** Several texts are read in order, as if one included the next. Names are in lower case. */
  static Map<String, String> read(Field conf) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (Field part : conf.oneOrMany()) {
      List<String> lines = InlineText.of(part).lines().toList();
      List<String> unreadable = new ArrayList<>();
      for (int index = 0; index < lines.size() && settings.size() <= MAX_SETTINGS; index++) {
        Matcher line = LINE.matcher(ALTER_SYSTEM.matcher(lines.get(index)).replaceFirst(""));
        String name =
            line.matches() && line.group(1) != null ? line.group(1).toLowerCase(Locale.ROOT) : null;
        if (!line.matches() || (name != null && !Settings.isName(name))) {
          unreadable.add(String.valueOf(index + 1));
        } else if (name != null) {
          settings.put(name, line.group(2) == null ? line.group(3) : unescape(line.group(2)));
        }
      }
      if (!unreadable.isEmpty()) {
        part.reject(
            "line %s: expected name = value, with the value in single quotes if it has spaces or double quotes"
                .formatted(Lists.inWords(unreadable)));
      }
    }
    if (settings.size() > MAX_SETTINGS) {
      conf.reject("a postgresql_conf has at most " + MAX_SETTINGS + " settings");
      return Map.of();
    }
    return settings;
  }

  private static String unescape(String quoted) {
    return ESCAPE.matcher(quoted).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
  }

  private static String meaning(MatchResult escape) {
    String code = requireNonNullElse(escape.group(1), "'");
    return code.matches("[bfnrt]|0*[1-7][0-7]*") ? escape.group().translateEscapes() : code;
  }
}
