package io.pgtrial.report;

import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Recommendation;
import io.pgtrial.api.run.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A report's recommendations, as every format shows them. */
public final class Recommendations {
  private Recommendations() {}

  /** Each recommendation by its heading, which names the host if there are several. */
  public static Map<String, Recommendation> byHeading(Report report) {
    List<Recommendation> all = report.recommendations();
    Map<String, Recommendation> headed = new LinkedHashMap<>();
    all.forEach(
        each ->
            headed.put(
                OfVariant.spanHosts(report.findings().comparisons())
                    ? "Recommendation for " + each.host()
                    : "Recommendation",
                each));
    return headed;
  }
}
