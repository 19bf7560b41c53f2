package io.pgtrial.service.nightly;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
  private static final String ZONE = "Europe/Berlin";
  private static final DateTimeFormatter DAY_AND_TIME =
      DateTimeFormatter.ofPattern("d/HH:mmx").withZone(ZoneId.of(ZONE));

  /** In 2027, Berlin's clocks change on 28 March and 31 October, and 3 January is a Sunday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 2 * * *         | 2027-03-26T12:00:00Z | 27/02:00+01 28/03:00+02 29/02:00+02
          0,30 2,3 * * *    | 2027-03-27T12:00:00Z | 28/03:00+02 28/03:30+02 29/02:00+02
          0 2 * * *         | 2027-10-30T12:00:00Z | 31/02:00+02 1/02:00+01 2/02:00+01
          30 2 * * *        | 2027-10-31T01:10:00Z | 1/02:30+01 2/02:30+01 3/02:30+01
          0 * * * *         | 2027-10-30T23:30:00Z | 31/02:00+02 31/02:00+01 31/03:00+01
          30 * * * *        | 2027-03-28T00:00:00Z | 28/01:30+01 28/03:30+02 28/04:30+02
          0 2 * * SUN-THU   | 2027-01-06T12:00:00Z | 7/02:00+01 10/02:00+01 11/02:00+01
          0 2 * * sun-mon,3 | 2027-01-01T12:00:00Z | 3/02:00+01 4/02:00+01 6/02:00+01
          0 2 * * FRI-SUN   | 2027-01-01T12:00:00Z | 2/02:00+01 3/02:00+01 8/02:00+01
          0 2 13 * FRI      | 2027-01-01T12:00:00Z | 8/02:00+01 13/02:00+01 15/02:00+01
          """)
  void isDueWhenCronWouldRunIt(String expression, Instant from, String times) {
    assertThat(
            Stream.iterate(from, new Cron(expression, ZONE)::after)
                .skip(1)
                .limit(3)
                .map(DAY_AND_TIME::format)
                .collect(joining(" ")))
        .isEqualTo(times);
  }
}
