package io.pgtrial.agent.settings;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Variant;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/** A running server's settings, as the workload's role has them. Names are in lower case. */
public final class ServerSettings {
  /** These settings matter most to I/O, or have defaults that differ between versions. */
  private static final Set<String> NOTABLE =
      Set.of(
          "io_method",
          "io_workers",
          "io_min_workers",
          "io_max_workers",
          "io_combine_limit",
          "io_max_combine_limit",
          "effective_io_concurrency",
          "maintenance_io_concurrency",
          "data_checksums",
          "shared_buffers",
          "work_mem",
          "max_parallel_workers_per_gather",
          "max_connections",
          "random_page_cost",
          "jit",
          "autovacuum",
          "fsync",
          "full_page_writes",
          "synchronous_commit",
          "max_wal_size",
          "checkpoint_timeout");

  /** Matches the settings of the connection, which the agent chooses and which change no result. */
  private static final Pattern OF_THE_CONNECTION =
      Pattern.compile("port|application_name|client_connection_check_interval|tcp_keepalives_.*");

  /** Matches settings that can hold an existing server's secrets, and so are never recorded. */
  private static final Pattern MAY_BE_SECRET =
      Pattern.compile(".*_(command|conninfo)|.*\\..*(password|secret|token|key).*");

  private final Map<String, Setting> settings;
  private final boolean publishesOnDemand;

  private ServerSettings(Map<String, Setting> settings, boolean publishesOnDemand) {
    this.publishesOnDemand = publishesOnDemand;
    this.settings = settings;
  }

  /** Reads the settings. Those that name paths and libraries are visible only to a superuser. */
  public static ServerSettings read(Endpoint endpoint) throws SQLException {
    List<Rows> results = new ArrayList<>();
    boolean publishesOnDemand;
    try (Wire wire = Wire.open(endpoint, Protocol.SIMPLE)) {
      wire.execute(
          "SELECT name, pg_catalog.current_setting(name), vartype, coalesce(unit, ''), source, context, coalesce(sourcefile, ''),"
              + " coalesce(pg_catalog.array_to_string(enumvals, ','), '') FROM pg_catalog.pg_settings",
          results);
      publishesOnDemand = wire.flushStatistics();
    }
    Map<String, Setting> settings = new TreeMap<>();
    for (List<String> row : results.getFirst().values()) {
      settings.put(
          row.get(0).toLowerCase(Locale.ROOT),
          new Setting(
              row.get(1),
              row.get(2),
              row.get(3),
              row.get(4),
              row.get(5),
              row.get(6),
              List.of(row.get(7).split(",", -1))));
    }
    // pg_settings leaves out the names that no library defines.
    endpoint
        .session()
        .forEach(
            (name, value) -> {
              if (name.contains(".")) {
                settings.putIfAbsent(
                    name, new Setting(value, "string", "", "client", "user", "", List.of()));
              }
            });
    return new ServerSettings(settings, publishesOnDemand);
  }

  /**
   * Whether sessions can be made to publish their counters. If not, a trial's counts may not have
   * arrived when it ends.
   */
  public boolean publishesOnDemand() {
    return publishesOnDemand;
  }

  public Optional<String> get(String name) {
    return setting(name).map(Setting::value);
  }

  boolean hasPrefix(String prefix) {
    return settings.keySet().stream().anyMatch(name -> name.startsWith(prefix));
  }

  public Optional<Setting> setting(String name) {
    return Optional.ofNullable(settings.get(name));
  }

  /**
   * The value of a numeric setting that every server has: in bytes or microseconds if it has a
   * unit.
   */
  public double number(String name) {
    Setting setting = setting(name).orElseThrow();
    return setting.number(setting.value());
  }

  /**
   * Returns the server's {@code io_method}, which is {@code sync} for versions without that
   * setting.
   */
  public String ioMethod() {
    return get(Variant.IO_METHOD).orElse("sync");
  }

  /** The value in effect, which another server can be given. */
  public Optional<String> effective(String name) {
    return name.equals(Variant.IO_METHOD) ? Optional.of(ioMethod()) : get(name);
  }

  /** Returns every setting by which two servers can usefully be compared. */
  public Map<String, String> all() {
    return select(
        (name, setting) ->
            NOTABLE.contains(name)
                || !(OF_THE_CONNECTION.matcher(name).matches()
                    || setting.context().equals("internal")));
  }

  /** Returns the notable settings, those that were asked for, and those that the setup changed. */
  public Map<String, String> forEvidence(Set<String> asked) {
    return select(
        (name, setting) ->
            NOTABLE.contains(name)
                || asked.contains(name)
                || (setting.outranksTheFile() && !setting.source().equals("client")));
  }

  /** Says who set each setting that is neither at its default nor among those given. */
  public Map<String, String> sources(Set<String> given, boolean onTarget) {
    Map<String, String> sources = new TreeMap<>();
    for (String name : all().keySet()) {
      setting(name)
          .filter(_ -> !given.contains(name))
          .flatMap(setting -> setting.origin(onTarget))
          .ifPresent(origin -> sources.put(name, origin));
    }
    return sources;
  }

  /** Says which of the asked settings the workload did not get, if any. */
  public Optional<String> whyNotInEffect(Map<String, String> asked) {
    for (Map.Entry<String, String> wanted : asked.entrySet()) {
      Setting found = settings.get(wanted.getKey());
      if (found != null && found.context().equals("internal") && !found.is(wanted.getValue())) {
        return Optional.of(
            "%s is %s, not %s: it was fixed when the dataset was made"
                .formatted(wanted.getKey(), found.value(), wanted.getValue()));
      }
      if (found != null && found.outranksTheFile() && !found.is(wanted.getValue())) {
        return Optional.of(
            "%s is %s, not %s: a %s setting, such as ALTER ROLE or ALTER DATABASE makes, overrides the variant"
                .formatted(wanted.getKey(), found.value(), wanted.getValue(), found.source()));
      }
    }
    return Optional.empty();
  }

  private Map<String, String> select(BiPredicate<String, Setting> wanted) {
    Map<String, String> values = new TreeMap<>();
    settings.forEach(
        (name, setting) -> {
          if (wanted.test(name, setting) && !MAY_BE_SECRET.matcher(name).matches()) {
            values.put(name, setting.value());
          }
        });
    // PostgreSQL 18 made log_connections a list, and prints as empty what 17 calls off.
    values.replace("log_connections", "", "off");
    return values;
  }
}
