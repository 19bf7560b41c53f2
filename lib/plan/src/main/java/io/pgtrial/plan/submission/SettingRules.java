package io.pgtrial.plan.submission;

import static java.util.stream.Collectors.joining;

import io.pgtrial.plan.Variant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Decides from a setting's name whether a plan may give it. Names are in lower case. */
public final class SettingRules {
  /**
   * Begins the reason for a skipped line that the baseline takes, and that a later version does not
   * start with.
   */
  public static final String BROKEN = "broken: ";

  private static final Pattern AGENTS_OWN =
      Pattern.compile(
          "port|listen_addresses|unix_socket_.*|data_directory|(config|hba|ident|external_pid)_file|include(_dir|_if_exists)?");

  /**
   * pgjdbc sends these settings when it connects, which overrides the server's configuration file.
   */
  private static final Set<String> DRIVERS_OWN = Set.of("client_encoding", "application_name");

  /** pgjdbc sends these too, so each session asks for the values of {@code postgresql_conf}. */
  public static final Set<String> FROM_CONF_TO_SESSIONS = Set.of("timezone", "datestyle");

  private static final Pattern REACHES_THE_HOST =
      Pattern.compile(
          ".*_(command|library|libraries|file|filename|keyfile|dir|directory|directories|conninfo)"
              + "|(dynamic_library|extension_control)_path|extension_destdir|jit_(provider|dump_bitcode|profiling_support)"
              + "|ssl(_.*)?|krb_.*|bonjour.*|log_destination|logging_collector|log_file_mode|syslog_.*"
              + "|allow_(system_table_mods|in_place_tablespaces)|lo_compat_privileges|role|session_authorization");

  /**
   * Matches settings of replication and archiving. With no standby and no archive, some would make
   * commits wait or the WAL grow for ever.
   */
  private static final String REPLICATION =
      "archive_.*|primary_.*|promote_.*|recovery_(target.*|min_apply_delay)|hot_standby.*|synchronous_standby_names|synchronized_standby_slots|sync_replication_slots";

  private record Skip(String names, String why) {}

  /** Why a line of a configuration file is skipped. The first match counts. */
  private static final List<Skip> SKIPPED =
      List.of(
          new Skip(
              "include(_dir|_if_exists)?",
              "includes are not followed; list the files under postgresql_conf"),
          new Skip(
              AGENTS_OWN + "|restart_after_crash|" + Variant.DATA_CHECKSUMS, "set by the agent"),
          new Skip(String.join("|", DRIVERS_OWN), "set by the JDBC driver"),
          new Skip("log_.*|logging_collector|syslog_.*|event_source", "logging"),
          new Skip(REPLICATION, "replication and archiving"),
          new Skip(
              "lc_.*|default_tablespace|temp_tablespaces",
              "locales and tablespaces of another host"));

  private SettingRules() {}

  /** Says why no agent accepts the setting and what to do instead, if that is so. */
  public static Optional<String> whyNever(String name) {
    if (AGENTS_OWN.matcher(name).matches()) {
      return Optional.of("the agent sets it. Remove it from the plan.");
    }
    if (FROM_CONF_TO_SESSIONS.contains(name)) {
      return Optional.of("give it in postgresql_conf, or use SET in the script.");
    }
    return DRIVERS_OWN.contains(name)
        ? Optional.of("the JDBC driver sets it for each session. Use SET in the script.")
        : Optional.empty();
  }

  /**
   * Whether a setting runs programs, loads libraries, names paths, opens the network or raises
   * privileges. The agent's config must allow such a setting.
   */
  public static boolean reachesTheHost(String name) {
    return REACHES_THE_HOST.matcher(name).matches();
  }

  /** Why a line of a {@code postgresql_conf} is skipped on every agent, in a few words. */
  public static Optional<String> whySkipped(String name) {
    return SKIPPED.stream().filter(rule -> name.matches(rule.names())).map(Skip::why).findFirst();
  }

  /** Lists skipped settings by their reasons, as in "port, hba_file (set by the agent); ...". */
  public static String inWords(Map<String, String> reasonsByName) {
    Map<String, String> namesByReason = new TreeMap<>();
    new TreeMap<>(reasonsByName)
        .forEach((name, why) -> namesByReason.merge(why, name, (all, _) -> all + ", " + name));
    return namesByReason.entrySet().stream()
        .map(group -> group.getValue() + " (" + group.getKey() + ")")
        .collect(joining("; "));
  }
}
