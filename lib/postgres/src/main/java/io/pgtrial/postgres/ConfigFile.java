package io.pgtrial.postgres;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Writes settings in the syntax of {@code postgresql.conf}. Values stay text, whatever they hold.
 */
public final class ConfigFile {
  private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_]*(\\.[a-z_][a-z0-9_]*)*");
  private static final Set<String> DIRECTIVES =
      Set.of("include", "include_dir", "include_if_exists");

  private ConfigFile() {}

  /**
   * Writes a configuration that includes initdb's defaults and then overrides them with the
   * settings.
   */
  static String render(Path defaults, Map<String, String> settings) {
    StringBuilder text = new StringBuilder("include " + quote(defaults.toString()) + "\n");
    settings.forEach((name, value) -> text.append(line(name, value)).append('\n'));
    return text.toString();
  }

  public static String line(String name, String value) {
    if (!NAME.matcher(name).matches() || DIRECTIVES.contains(name)) {
      throw new PostgresException("\"" + name + "\" is not the name of a setting");
    }
    return name + " = " + quote(value);
  }

  private static String quote(String value) {
    String escaped =
        value.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n").replace("\r", "\\r");
    return "'" + escaped + "'";
  }
}
