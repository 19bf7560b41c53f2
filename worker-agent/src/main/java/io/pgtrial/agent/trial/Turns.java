package io.pgtrial.agent.trial;

import io.pgtrial.api.agent.TrialEnd;
import java.util.ArrayList;
import java.util.List;

/** Orders the phases of trials that are open together. A whole trial is alone, and has one turn. */
final class Turns {
  private Turns() {}

  /**
   * Returns how the trials ended, in their order. An interrupt leaves none of their servers
   * running.
   */
  static List<TrialEnd> take(List<ReportedTrial> trials) throws InterruptedException {
    try {
      for (ReportedTrial trial : trials) {
        trial.open();
      }
      while (trials.stream().anyMatch(ReportedTrial::hasMoreToMeasure)) {
        for (ReportedTrial trial : trials) {
          if (trial.hasMoreToMeasure()) {
            trial.measure();
          }
        }
      }
      List<TrialEnd> ends = new ArrayList<>();
      for (ReportedTrial trial : trials) {
        ends.add(trial.close());
      }
      return ends;
    } finally {
      trials.forEach(ReportedTrial::abandon);
    }
  }
}
