package io.pgtrial.driver.lockstep;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.driver.lockstep.Pairs.Pair;
import org.junit.jupiter.api.Test;

class PairsTest {
  @Test
  void ratioIsBorneOutOnlyBySeveralExecutionsThatAreAboutAsSlow() {
    Pairs pairs = new Pairs();
    Pair slow = new Pair(1, 50);
    for (int execution = 0; execution < Timed.ESTABLISHED; execution++) {
      assertThat(pairs.isLikeTheEstablished(slow)).isFalse();
      pairs.addEstablished(slow, 10);
    }

    assertThat(pairs.isLikeTheEstablished(new Pair(2, 80))).isTrue();
    assertThat(pairs.isLikeTheEstablished(new Pair(1, 500))).isFalse();
    assertThat(pairs.isLikeTheEstablished(new Pair(1, 5))).isFalse();
  }
}
