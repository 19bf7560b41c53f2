package io.pgtrial.agent.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class QuietPeriodsTest {
  private final CountDownLatch ran = new CountDownLatch(1);

  @Test
  void taskWaitsForTheEndOfTheMeasurementThatItMeetsAndOfNoLaterOne() throws InterruptedException {
    QuietPeriods quiet = new QuietPeriods(Duration.ofHours(1));
    quiet.begin();
    Thread task = Thread.ofPlatform().daemon().start(quiet.outside(ran::countDown));
    await().until(() -> task.getState() == Thread.State.TIMED_WAITING);
    assertThat(ran.getCount()).isOne();

    quiet.end();
    quiet.begin();

    assertThat(ran.await(1, TimeUnit.MINUTES)).isTrue();
  }

  @Test
  void longMeasurementDoesNotStarveTheHeartbeat() throws InterruptedException {
    QuietPeriods quiet = new QuietPeriods(Duration.ofMillis(20));
    quiet.begin();

    Thread.ofPlatform().daemon().start(quiet.outside(ran::countDown));

    assertThat(ran.await(1, TimeUnit.MINUTES)).isTrue();
  }
}
