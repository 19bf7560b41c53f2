package io.pgtrial.driver.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Date;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Chooses the time zone in pgjdbc's start-up packet, which is the one that {@code RESET} and {@code
 * DISCARD ALL} return to. pgjdbc always sends the ID of the JVM's default zone. So this class
 * stands in for that zone, and differs from it only in the ID that a connecting thread sees.
 */
final class StartupZone extends TimeZone {
  private static final ScopedValue<String> WANTED = ScopedValue.newInstance();

  private final TimeZone actual;

  private StartupZone(TimeZone actual) {
    this.actual = actual;
  }

  /** Connects with a zone that is written as PostgreSQL takes it. */
  static Connection connect(String zone, String url, Properties properties) throws SQLException {
    if (!(TimeZone.getDefault() instanceof StartupZone)) {
      TimeZone.setDefault(new StartupZone(TimeZone.getDefault()));
    }
    // pgjdbc turns round the sign of an ID that begins with GMT. The server ignores letter case.
    return ScopedValue.where(WANTED, zone.toLowerCase(Locale.ROOT))
        .call(() -> DriverManager.getConnection(url, properties));
  }

  @Override
  public String getID() {
    return WANTED.orElse(actual.getID());
  }

  @Override
  public ZoneId toZoneId() {
    return actual.toZoneId();
  }

  @Override
  public int getOffset(int era, int year, int month, int day, int dayOfWeek, int milliseconds) {
    return actual.getOffset(era, year, month, day, dayOfWeek, milliseconds);
  }

  @Override
  public int getOffset(long date) {
    return actual.getOffset(date);
  }

  @Override
  public int getRawOffset() {
    return actual.getRawOffset();
  }

  @Override
  public void setRawOffset(int offsetMillis) {
    throw new UnsupportedOperationException("every copy of the default zone shares its offset");
  }

  @Override
  public boolean useDaylightTime() {
    return actual.useDaylightTime();
  }

  @Override
  public boolean inDaylightTime(Date date) {
    return actual.inDaylightTime(date);
  }
}
