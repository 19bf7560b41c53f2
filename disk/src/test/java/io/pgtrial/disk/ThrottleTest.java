package io.pgtrial.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest {
  private static final long MILLISECOND = 1_000_000;
  private static final int PAGE = 8192;

  @Test
  void requestsInFlightTogetherEachTakeOneLatency() {
    Throttle throttle = new Throttle(new Timing(MILLISECOND, 3 * MILLISECOND, 0, 0), 0);
    assertThat(IntStream.range(0, 1000).mapToLong(_ -> throttle.due(7, PAGE, false)))
        .containsOnly(MILLISECOND + 7);
    assertThat(throttle.due(7, PAGE, true)).isEqualTo(3 * MILLISECOND + 7);
  }

  @ParameterizedTest
  @CsvSource({
    "3000, 0, 8192, 3000",
    "3000, 0, 262144, 3000",
    "3000, 0, 1048576, 750",
    "0, 131072000, 131072, 1000",
    "3000, 131072000, 8192, 3000",
    "3000, 131072000, 262144, 500"
  })
  void theTighterLimitSetsTheRate(long iops, long bytesPerSecond, int bytes, int eachSecond) {
    Throttle throttle = new Throttle(new Timing(0, 0, iops, bytesPerSecond), 0);
    long last = 0;
    for (int request = 0; request < 10 * eachSecond; request++) {
      last = throttle.due(0, bytes, request % 2 == 0);
    }
    assertThat(last).isBetween(9_980 * MILLISECOND, 10_000 * MILLISECOND);
  }

  @Test
  void anIdleDiskSavesUpOnlyAHundredthOfASecond() {
    Throttle throttle = new Throttle(new Timing(0, 0, 1000, 0), 0);
    long later = 60_000 * MILLISECOND;
    assertThat(
            IntStream.range(0, 100).filter(_ -> throttle.due(later, PAGE, false) == later).count())
        .isEqualTo(11);
  }
}
