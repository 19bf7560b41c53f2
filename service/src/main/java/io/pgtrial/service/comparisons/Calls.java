package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;

import io.pgtrial.api.run.LeftOut;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Calls of an application: those that were judged, and the others by why they were left out. */
record Calls(double judged, Map<String, Double> reasons) {
  static final Calls NONE = judged(0);

  static Calls judged(double calls) {
    return new Calls(calls, Map.of());
  }

  static Calls leftOut(String reason, double calls) {
    return new Calls(0, calls > 0 ? Map.of(reason, calls) : Map.of());
  }

  Calls plus(Calls more) {
    Map<String, Double> all = new LinkedHashMap<>(reasons);
    more.reasons.forEach((reason, calls) -> all.merge(reason, calls, Double::sum));
    return new Calls(judged + more.judged, all);
  }

  /** Returns these calls with the judged ones left out too. */
  Calls unjudged(String reason) {
    return new Calls(0, reasons).plus(leftOut(reason, judged));
  }

  double all() {
    return rounded(judged + reasons.values().stream().mapToDouble(Double::doubleValue).sum());
  }

  /** The share that was judged is 0 if there are no calls, since nothing was shown. */
  double share() {
    return judged == 0 ? 0 : rounded(judged) / all();
  }

  /** Lists the reasons, the one with the most calls first. */
  List<LeftOut> leftOut() {
    return reasons.entrySet().stream()
        .map(entry -> new LeftOut(entry.getKey(), rounded(entry.getValue())))
        .sorted(comparing(LeftOut::calls).reversed())
        .toList();
  }

  /** Removes the error that comes of sharing calls among lists of values and adding them up. */
  static double rounded(double calls) {
    return Math.rint(calls * 1e6) / 1e6;
  }
}
