package io.pgtrial.service.nightly;

import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.CronStyle;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.service.problems.Refusal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/** A crontab expression of five fields, in a time zone. */
record Cron(String expression, String zone) {
  /**
   * Returns the next time at which the expression is due. It refuses an expression or a zone that
   * cannot be read, and one that is never due.
   */
  Instant next() {
    ZoneId zoneId;
    try {
      zoneId = ZoneId.of(zone);
    } catch (DateTimeException _) {
      throw Refusal.badRequest(
          "zone must be a name such as UTC or Europe/Berlin, found \""
              + Texts.cut(zone, 100)
              + "\"");
    }
    try {
      CronSchedule schedule = new CronSchedule(expression, zoneId, CronStyle.UNIX);
      Instant next =
          schedule.getNextExecutionTime(ExecutionComplete.simulatedSuccess(Instant.now()));
      if (!schedule.isDisabled() && next.isBefore(Instant.now().plus(Duration.ofDays(3660)))) {
        return next;
      }
    } catch (RuntimeException _) {
      // The library's messages name its own classes, and some of its failures have none.
    }
    throw Refusal.badRequest(
        "cron must be five fields that name a time to come (minute, hour, day, month, weekday), such as \"0 2 * * *\"; found \""
            + Texts.cut(expression, 100)
            + "\"");
  }
}
