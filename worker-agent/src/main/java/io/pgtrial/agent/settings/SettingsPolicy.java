package io.pgtrial.agent.settings;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.api.plan.Variant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which settings a plan may give. A plan is trusted with the database, and not with the host. */
public final class SettingsPolicy {
  private static final Pattern AGENTS_OWN =
      Pattern.compile(
          "port|listen_addresses|unix_socket_.*|data_directory|(config|hba|ident|external_pid)_file|include(_dir|_if_exists)?");

  /** pgjdbc sends these when it connects, which outranks the server's file. */
  private static final Set<String> DRIVERS_OWN =
      Set.of("timezone", "datestyle", "client_encoding", "application_name");

  /** Those that run programs, load libraries, name paths, open the network or lift privileges. */
  private static final Pattern REACHES_THE_HOST =
      Pattern.compile(
          ".*_(command|library|libraries|file|filename|keyfile|dir|directory|directories|conninfo)"
              + "|(dynamic_library|extension_control)_path|extension_destdir|jit_(provider|dump_bitcode|profiling_support)"
              + "|ssl(_.*)?|krb_.*|bonjour.*|log_destination|logging_collector|log_file_mode|syslog_.*"
              + "|allow_(system_table_mods|in_place_tablespaces)|lo_compat_privileges|role|session_authorization");

  private static final String HOW_TO_ALLOW =
      "The host's owner can list it under allow_settings in the agent's config.";

  private SettingsPolicy() {}

  /** Throws {@link RunFailure} for the first setting that the variant may not have. */
  public static void check(Variant variant, Set<String> allowed) {
    for (String name :
        Stream.concat(variant.settings().keySet().stream(), variant.match().stream()).toList()) {
      if (AGENTS_OWN.matcher(name).matches()) {
        throw refusal(variant, name, "the agent sets it. Remove it from the plan.");
      }
      if (DRIVERS_OWN.contains(name)) {
        throw refusal(
            variant, name, "the JDBC driver sets it for each session. Use SET in the script.");
      }
      if (REACHES_THE_HOST.matcher(name).matches() && !allowed.contains(name)) {
        throw refusal(variant, name, "it reaches beyond the database. " + HOW_TO_ALLOW);
      }
    }
  }

  /**
   * Throws {@link RunFailure} if the variant gives free text to an extension's setting that an
   * ordinary role may not set. Such text can be a command or code, and no list could name them all.
   *
   * @param known from a server with the variant's libraries, and without {@link #ofExtensions}: a
   *     library may act on a value as it loads
   */
  public static void checkExtensions(Variant variant, ServerSettings known, Set<String> allowed) {
    for (String name : ofExtensions(variant)) {
      String value = requireNonNull(variant.settings().get(name));
      if (!allowed.contains(name)
          && known
              .setting(name)
              .filter(setting -> setting.isPrivilegedText() && !setting.is(value))
              .isPresent()) {
        throw refusal(
            variant,
            name,
            "it is free text that an ordinary role may not set, so it may reach beyond the database. "
                + HOW_TO_ALLOW);
      }
    }
  }

  /** The variant's settings that only a library can define. */
  public static List<String> ofExtensions(Variant variant) {
    return variant.settings().keySet().stream().filter(name -> name.contains(".")).toList();
  }

  /** Returns the settings of {@link #forFile} that do not belong to an extension. */
  public static Map<String, String> ofServerItself(Variant variant) {
    Map<String, String> settings = forFile(variant);
    ofExtensions(variant).forEach(settings::remove);
    return settings;
  }

  /**
   * What goes in the server's file for a variant; {@code data_checksums} was initdb's to choose.
   */
  public static Map<String, String> forFile(Variant variant) {
    Map<String, String> settings = new LinkedHashMap<>(variant.settings());
    settings.remove(Variant.DATA_CHECKSUMS);
    return settings;
  }

  private static RunFailure refusal(Variant variant, String setting, String why) {
    return new RunFailure(
        "variant %s: the setting \"%s\" is refused: %s".formatted(variant.name(), setting, why));
  }
}
