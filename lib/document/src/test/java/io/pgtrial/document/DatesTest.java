package io.pgtrial.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @ValueSource(strings = {"3 Nov 2026", "03-NOV-2026", "November 3, 2026", "3.11.2026"})
  void aDateThatCanMeanOnlyOneDayIsRead(String text) {
    assertThat(Dates.parse(text)).contains(LocalDate.of(2026, 11, 3));
  }
}
