package io.pgtrial.agent.existing;

import io.pgtrial.agent.settings.Setting;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * Finds settings whose effect on an existing server would outlast the run, although the agent
 * restores its configuration. A value is harmless if the server already has it, or if it errs on
 * the safe side.
 */
final class LastingHarm {
  private static final String STANDBYS =
      "it can cut standbys, subscribers or backups off from the WAL that they need";
  private static final String DATA = "it can corrupt or lose data";

  private record Rule(Pattern names, String harm, BiPredicate<Setting, String> isSafe) {
    Rule(String names, String harm, BiPredicate<Setting, String> isSafe) {
      this(Pattern.compile(names), harm, isSafe);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("wal_level", STANDBYS, (_, value) -> value.strip().equalsIgnoreCase("logical")),
          new Rule(
              "max_wal_senders|max_replication_slots|max_active_replication_origins|wal_keep_size",
              STANDBYS,
              Setting::isLessThan),
          new Rule(
              "archive_mode|max_slot_wal_keep_size|idle_replication_slot_timeout|wal_summary_keep_time|synchronous_standby_names"
                  + "|synchronized_standby_slots|sync_replication_slots|primary_slot_name|hot_standby|recovery_target.*",
              STANDBYS,
              (_, _) -> false),
          new Rule("wal_log_hints|summarize_wal", STANDBYS, (_, value) -> Setting.isOn(value)),
          new Rule(
              "fsync|full_page_writes|track_commit_timestamp|event_triggers|pg_stat_statements\\.save",
              DATA,
              (_, value) -> Setting.isOn(value)),
          new Rule(
              "zero_damaged_pages|ignore_(checksum_failure|invalid_pages|system_indexes)|data_sync_retry",
              DATA,
              (_, value) -> Setting.isOff(value)),
          new Rule(
              "log_truncate_on_rotation",
              "it can overwrite the server's logs",
              (_, value) -> Setting.isOff(value)));

  /**
   * A hot standby stops replaying when its primary has a higher value of one of these settings than
   * it has itself.
   */
  private static final Pattern SHARED_WITH_STANDBYS =
      Pattern.compile(
          "max_(connections|worker_processes|wal_senders|prepared_transactions|locks_per_transaction)");

  /** Asks whether anything may be replaying the server's WAL, now or later. */
  static final String MAY_HAVE_STANDBYS =
      """
      SELECT 1 WHERE EXISTS (TABLE pg_catalog.pg_stat_replication) OR pg_catalog.current_setting('archive_mode') <> 'off'
          OR EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE slot_type = 'physical')
      """;

  private LastingHarm() {}

  /** The harm that a value may do, given the server's own setting of that name if it shows one. */
  static Optional<String> of(
      String name, String value, Optional<Setting> own, boolean mayHaveStandbys) {
    if (own.filter(setting -> setting.is(value)).isPresent()) {
      return Optional.empty();
    }
    if (mayHaveStandbys
        && SHARED_WITH_STANDBYS.matcher(name).matches()
        && own.filter(setting -> setting.isMoreThan(value)).isEmpty()) {
      return Optional.of(
          "a standby with a lower value stops replaying the WAL until its own is raised");
    }
    return RULES.stream()
        .filter(rule -> rule.names().matcher(name).matches())
        .filter(rule -> own.filter(setting -> rule.isSafe().test(setting, value)).isEmpty())
        .map(Rule::harm)
        .findFirst();
  }
}
