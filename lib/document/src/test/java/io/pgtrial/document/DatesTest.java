package io.pgtrial.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "3 Nov 2026",
        "03-NOV-2026",
        "November 3, 2026",
        "3.11.2026",
        "2026-11-03",
        "2026/11/3 0:00"
      })
  void aDateThatCanMeanOnlyOneDayIsRead(String text) {
    assertThat(Dates.parse(text)).contains(LocalDate.of(2026, 11, 3));
  }

  @Test
  void slashesAreReadInTheOnlyOrderThatIsADate() {
    assertThat(Dates.parse("13/11/2026")).contains(LocalDate.of(2026, 11, 13));
    assertThat(Dates.parse("11/13/2026")).contains(LocalDate.of(2026, 11, 13));
    assertThat(Dates.parse("3/11/2026")).isEmpty();
  }
}
