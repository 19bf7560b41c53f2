package io.pgtrial.service.nightly;

import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.CronStyle;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.service.problems.Refusal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * A crontab expression of five fields, in a time zone.
 *
 * <p>When the clocks change, a time of day that is skipped is due at the change, and one that is
 * repeated is due the first time only. An expression whose hour begins with {@code *} is about
 * intervals, so it follows the clocks as they are.
 */
record Cron(String expression, String zone) {
  private static final int HOUR = 1;
  private static final int WEEKDAY = 4;
  private static final Duration HORIZON = Duration.ofDays(3660);

  /**
   * Returns the first time after the given one at which the expression is due. It refuses an
   * expression or a zone that cannot be read, and one that is never due.
   */
  Instant after(Instant time) {
    ZoneRules rules = rules();
    try {
      String[] fields = expression.split("\\s+", -1);
      // The library takes SUN for 7, even where a range begins with it.
      fields[WEEKDAY] = fields[WEEKDAY].replaceAll("(?i)SUN-SUN", "0").replaceAll("(?i)SUN-", "0-");
      // It also loses and repeats times when the clocks change, so it is given a zone that has
      // none.
      CronSchedule onTheClock =
          new CronSchedule(String.join(" ", fields), ZoneOffset.UTC, CronStyle.UNIX);
      Instant next =
          fields[HOUR].startsWith("*")
              ? nextInterval(onTheClock, rules, time)
              : nextTimeOfDay(onTheClock, rules, time);
      if (next.isBefore(time.plus(HORIZON))) {
        return next;
      }
    } catch (RuntimeException _) {
      // The library's messages name its own classes, and some of its failures have none.
    }
    throw Refusal.badRequest(
        "cron must be five fields that name a time to come (minute, hour, day, month, weekday), such as \"0 2 * * *\"; found \"%s\""
            .formatted(Texts.cut(expression, 100)));
  }

  private static Instant nextTimeOfDay(CronSchedule schedule, ZoneRules rules, Instant time) {
    LocalDateTime clock = LocalDateTime.ofInstant(time, rules.getOffset(time));
    while (true) {
      clock = next(schedule, clock);
      ZoneOffsetTransition change = rules.getTransition(clock);
      // For a time that is repeated, the rules give the earlier offset.
      Instant due =
          change != null && change.isGap()
              ? change.getInstant()
              : clock.toInstant(rules.getOffset(clock));
      if (due.isAfter(time)) {
        return due;
      }
    }
  }

  private static Instant nextInterval(CronSchedule schedule, ZoneRules rules, Instant time) {
    ZoneOffset offset = rules.getOffset(time);
    Instant due = next(schedule, LocalDateTime.ofInstant(time, offset)).toInstant(offset);
    for (ZoneOffsetTransition change = rules.nextTransition(time);
        change != null && !due.isBefore(change.getInstant()) && due.isBefore(time.plus(HORIZON));
        change = rules.nextTransition(change.getInstant())) {
      due =
          next(schedule, change.getDateTimeAfter().minusSeconds(1))
              .toInstant(change.getOffsetAfter());
    }
    return due;
  }

  private static LocalDateTime next(CronSchedule schedule, LocalDateTime clock) {
    var last = ExecutionComplete.simulatedSuccess(clock.toInstant(ZoneOffset.UTC));
    return LocalDateTime.ofInstant(schedule.getNextExecutionTime(last), ZoneOffset.UTC);
  }

  private ZoneRules rules() {
    try {
      return ZoneId.of(zone).getRules();
    } catch (DateTimeException _) {
      throw Refusal.badRequest(
          "zone must be a name such as UTC or Europe/Berlin, found \"%s\""
              .formatted(Texts.cut(zone, 100)));
    }
  }
}
