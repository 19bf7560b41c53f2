package io.pgtrial.agent.control;

import io.pgtrial.api.client.ServiceException;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a call for as long as the service may come back, with pauses that grow. */
final class Patience {
  private static final Logger log = LoggerFactory.getLogger(Patience.class);

  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  interface Call<T> {
    T call() throws IOException;
  }

  private Patience() {}

  static <T> T untilAnswered(Call<T> call) throws IOException, InterruptedException {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        return call.call();
      } catch (ServiceException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (!e.isTransient()) {
          throw e;
        }
        if (pause == FIRST_PAUSE_MILLIS) {
          log.warn("{}; trying until it answers", e.getMessage());
        }
      }
      // Jitter keeps a fleet from coming back all at once.
      Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
    }
  }
}
