package io.pgtrial.agent.settings;

import io.pgtrial.plan.Variant;
import io.pgtrial.plan.submission.SettingRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Classifies a variant's settings as they are checked. A plan is trusted with the database, but not
 * with the host. A setting that cannot be applied is an error if it is in {@code settings}, and is
 * skipped if it is a line of {@code postgresql_conf}.
 */
public final class Configuration {
  private static final String HOW_TO_ALLOW =
      "The host's owner can list it under allow_settings in the agent's config.";

  /**
   * Matches the settings of known libraries. They have no effect unless the library is preloaded or
   * a superuser sets them, so they must not pass for an application's own.
   */
  private static final Pattern OF_A_KNOWN_LIBRARY =
      Pattern.compile(
          "(auth_delay|auto_explain|basebackup_to_shell|basic_archive|citus|cron|passwordcheck|pg_hint_plan|pg_prewarm|pg_stat_\\w+|pgaudit|pglogical|pgsodium|plperl|pltcl|sepgsql|timescaledb)\\..*|plpgsql\\.variable_conflict");

  private final Variant variant;
  private final Set<String> allowed;
  private final Map<String, String> file = new LinkedHashMap<>();
  private final Map<String, String> custom = new LinkedHashMap<>();
  private final Map<String, String> skipped = new TreeMap<>();
  private final List<String> problems = new ArrayList<>();

  /** Makes the decisions that follow from the settings' names alone. */
  public Configuration(Variant variant, Set<String> allowed) {
    this.variant = variant;
    this.allowed = allowed;
    variant
        .conf()
        .forEach(
            (name, value) ->
                SettingRules.whySkipped(name)
                    .filter(_ -> !variant.settings().containsKey(name))
                    .ifPresentOrElse(why -> skipped.put(name, why), () -> file.put(name, value)));
    file.putAll(variant.settings());
    // Checksums are not a setting for the file, since initdb has chosen them.
    file.remove(Variant.DATA_CHECKSUMS);
    for (String name : List.copyOf(file.keySet())) {
      if (SettingRules.FROM_CONF_TO_SESSIONS.contains(name) && isOptional(name)) {
        // It stays in the file too, so that a bad value is found before anything is built.
        custom.put(name, file.get(name));
      } else {
        whyRefused(name, allowed)
            .ifPresent(problem -> decline(name, problem, "not under the agent's allow_settings"));
      }
    }
  }

  /** Says why no variant may have a setting on this agent, if that is so. */
  private static Optional<String> whyRefused(String name, Set<String> allowed) {
    return SettingRules.whyNever(name)
        .or(
            () ->
                Optional.of("it reaches beyond the database. " + HOW_TO_ALLOW)
                    .filter(_ -> SettingRules.reachesTheHost(name) && !allowed.contains(name)))
        .map(why -> refusal(name, why));
  }

  /** Returns the settings that go in the server's configuration file. */
  public Map<String, String> file() {
    return new LinkedHashMap<>(file);
  }

  /** The part of {@link #file} that needs no library. */
  public Map<String, String> ofServerItself() {
    Map<String, String> settings = file();
    settings.keySet().removeIf(name -> name.contains("."));
    return settings;
  }

  /**
   * An application's own settings, such as {@code app.tenant}. Each session is given them with its
   * own privileges, since in the file a library that is loaded later would take them for a
   * superuser's. The conf's time zone and date style are here too, since pgjdbc would override
   * them.
   */
  public Map<String, String> custom() {
    return custom;
  }

  /** The reason for each line of {@code postgresql_conf} that is left out. */
  public Map<String, String> skipped() {
    return skipped;
  }

  public List<String> problems() {
    return problems;
  }

  /** Whether {@code postgresql_conf} has this line, and {@code settings} do not override it. */
  public boolean hasLine(String name, String value) {
    return isOptional(name) && value.equals(variant.conf().get(name));
  }

  /** Whether the setting comes only from {@code postgresql_conf}. */
  public boolean isOptional(String name) {
    return !variant.settings().containsKey(name);
  }

  /**
   * Leaves a setting out. That is reported as the problem if the variant requires the setting, and
   * otherwise with the short reason.
   */
  public void decline(String name, String problem, String whySkipped) {
    file.remove(name);
    custom.remove(name);
    if (isOptional(name)) {
      skipped.put(name, whySkipped);
    } else {
      problems.add(problem);
    }
  }

  public void preloadStatements() {
    file.putAll(Preloading.withStatements(file));
  }

  public void reject(String problem) {
    problems.add(problem);
  }

  /**
   * Classifies the names that have a dot, all of which the server accepts. Free text is refused for
   * an extension's setting that an ordinary role may not set, since it can be a command or code,
   * and no list could name all such settings.
   *
   * @param known from a server with {@link #ofServerItself} alone, since a library may act on a
   *     value as it loads
   * @param server its name in a sentence
   */
  public void sortDottedNames(ServerSettings known, String server) {
    file()
        .forEach(
            (name, value) -> {
              Optional<Setting> setting = known.setting(name);
              if (name.contains(".") && setting.isEmpty()) {
                if (OF_A_KNOWN_LIBRARY.matcher(name).matches()
                    || known.hasPrefix(name.substring(0, name.indexOf('.') + 1))) {
                  decline(
                      name,
                      "%s has no setting \"%s\": no loaded library defines it"
                          .formatted(server, name),
                      "defined by no loaded library");
                } else {
                  custom.put(name, value);
                  file.remove(name);
                }
              } else if (name.contains(".")
                  && !allowed.contains(name)
                  && setting
                      .filter(found -> found.isPrivilegedText() && !found.is(value))
                      .isPresent()) {
                decline(
                    name,
                    refusal(
                        name,
                        "it is free text that an ordinary role may not set, so it may reach beyond the database. "
                            + HOW_TO_ALLOW),
                    "not under the agent's allow_settings");
              }
            });
  }

  private static String refusal(String name, String why) {
    return "the setting \"%s\" is refused: %s".formatted(name, why);
  }
}
