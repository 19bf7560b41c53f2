package io.pgtrial.traffic.log;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the times of PostgreSQL and of the programs that wrap its log. */
final class Times {
  /**
   * A time in a text.
   *
   * @param end is the index after it and its zone
   */
  record Found(long micros, int end) {}

  private static final String FORM = "0000-00-00 00:00:00";
  private static final String MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
  private static final long MICROS = 1_000_000;

  /** The seconds east of UTC, by a zone's abbreviation. Any other abbreviation counts as UTC. */
  private static final Map<String, Integer> ZONES = new HashMap<>();

  static {
    for (String zones :
        """
        -11 SST;-10 HST;-09 AKST HDT;-08 PST AKDT;-07 MST PDT;-06 CST MDT;-05 EST CDT;-04 AST EDT;\
        -0330 NST;-03 ADT BRT;-0230 NDT;+01 CET MET BST WEST WAT;+02 CEST MEST EET SAST CAT;\
        +03 EEST MSK EAT IDT;+05 PKT;+0530 IST;+07 WIB;+08 HKT SGT AWST WITA;+09 JST KST WIT;\
        +0930 ACST;+10 AEST;+1030 ACDT;+11 AEDT;+12 NZST;+13 NZDT"""
            .split(";", -1)) {
      String[] words = zones.split(" ", -1);
      for (int index = 1; index < words.length; index++) {
        ZONES.put(words[index], ZoneOffset.of(words[0]).getTotalSeconds());
      }
    }
  }

  private Times() {}

  /** Returns the microseconds since 1970 of the time that a text begins with, or 0. */
  static long micros(String text) {
    Found found = at(text, 0);
    return found == null ? 0 : found.micros();
  }

  /** Reads a time such as {@code 2026-01-05 10:00:00.123 CET}, or one in the form of ISO 8601. */
  static @Nullable Found at(String text, int start) {
    if (!hasForm(text, start)) {
      return null;
    }
    long seconds;
    try {
      seconds =
          LocalDate.of(
                          number(text, start, 4),
                          number(text, start + 5, 2),
                          number(text, start + 8, 2))
                      .toEpochDay()
                  * 86_400
              + number(text, start + 11, 2) * 3600L
              + number(text, start + 14, 2) * 60L
              + number(text, start + 17, 2);
    } catch (DateTimeException _) {
      return null;
    }
    int end = start + FORM.length();
    long micros = seconds * MICROS;
    if (charAt(text, end) == '.') {
      end++;
      for (long unit = MICROS / 10; isDigit(text, end); unit /= 10) {
        micros += unit * (text.charAt(end++) - '0');
      }
    }
    return inZone(micros, text, end);
  }

  /** Reads syslog's {@code Jan 5 10:00:00} as UTC, in the last year in which that day has come. */
  static long withoutYear(String month, int day, String time) {
    LocalDate latest = LocalDate.now(ZoneOffset.UTC).plusDays(1);
    int number = MONTHS.indexOf(month) / 3 + 1;
    boolean hasCome = number * 32 + day <= latest.getMonthValue() * 32 + latest.getDayOfMonth();
    int year = latest.getYear() - (hasCome ? 0 : 1);
    return micros(
        year + (number < 10 ? "-0" : "-") + number + (day < 10 ? "-0" : "-") + day + " " + time);
  }

  static boolean isDigit(String text, int index) {
    char letter = charAt(text, index);
    return letter >= '0' && letter <= '9';
  }

  private static Found inZone(long local, String text, int afterTime) {
    int start = charAt(text, afterTime) == ' ' ? afterTime + 1 : afterTime;
    char sign = charAt(text, start);
    if ((sign == '+' || sign == '-') && isDigit(text, start + 1) && isDigit(text, start + 2)) {
      int minutes = charAt(text, start + 3) == ':' && start == afterTime ? start + 4 : start + 3;
      boolean hasMinutes = isDigit(text, minutes) && isDigit(text, minutes + 1);
      long east = number(text, start + 1, 2) * 60L + (hasMinutes ? number(text, minutes, 2) : 0);
      return new Found(
          local - (sign == '-' ? -east : east) * 60 * MICROS, hasMinutes ? minutes + 2 : start + 3);
    }
    int end = start;
    while (charAt(text, end) >= 'A' && charAt(text, end) <= 'Z') {
      end++;
    }
    return end == start
        ? new Found(local, afterTime)
        : new Found(local - ZONES.getOrDefault(text.substring(start, end), 0) * MICROS, end);
  }

  private static boolean hasForm(String text, int start) {
    for (int index = 0; index < FORM.length(); index++) {
      char wanted = FORM.charAt(index);
      char found = charAt(text, start + index);
      if (wanted == '0'
          ? !isDigit(text, start + index)
          : found != wanted && !(wanted == ' ' && found == 'T')) {
        return false;
      }
    }
    return true;
  }

  private static int number(String text, int start, int digits) {
    return Integer.parseInt(text, start, start + digits, 10);
  }

  private static char charAt(String text, int index) {
    return index < text.length() ? text.charAt(index) : '\n';
  }
}
