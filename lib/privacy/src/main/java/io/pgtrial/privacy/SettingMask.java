package io.pgtrial.privacy;

import static io.pgtrial.privacy.SqlMask.PLACEHOLDER;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks custom settings, such as {@code app.jwt_secret}, in which applications keep their own data.
 * The settings of PostgreSQL and of its common modules stay, since they explain results.
 */
final class SettingMask {
  private static final Pattern OF_A_KNOWN_MODULE =
      Pattern.compile(
          "(plpgsql|auto_explain|pg_stat_statements|pg_prewarm|pg_trgm|pg_hint_plan|hnsw|ivfflat)\\..*");

  /** A plan that tunes some other extension gives values like these. */
  private static final Pattern SWITCH_OR_AMOUNT =
      Pattern.compile("(?i)on|off|true|false|-?\\d{1,6}(\\.\\d+)? ?([kmgt]?b|[um]?s|min|h|d)?");

  private static final Pattern CONFIG_LINE = Pattern.compile("(?s)([\\w.]+) = '?(.*?)'?");

  private SettingMask() {}

  /** The source is a trial's {@code setting_sources} entry, or empty. */
  static String value(String name, String value, String source) {
    boolean isFromTheData = source.startsWith("ALTER");
    return !name.contains(".")
            || OF_A_KNOWN_MODULE.matcher(name).matches()
            || (!isFromTheData && SWITCH_OR_AMOUNT.matcher(value).matches())
        ? value
        : PLACEHOLDER;
  }

  /** Masks a line for {@code postgresql.conf}. */
  static String configLine(String line) {
    Matcher setting = CONFIG_LINE.matcher(line);
    return setting.matches() && value(setting.group(1), setting.group(2), "").equals(PLACEHOLDER)
        ? setting.group(1) + " = '" + PLACEHOLDER + "'"
        : line;
  }
}
