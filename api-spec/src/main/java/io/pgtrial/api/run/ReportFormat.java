package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** The formats of a run's report. */
public enum ReportFormat {
  JSON("application/json"),
  /** One file, which opens offline. */
  HTML("text/html;charset=UTF-8"),
  MARKDOWN("text/markdown;charset=UTF-8"),
  JUNIT("application/xml;charset=UTF-8"),
  /** A row for each variant in each scenario. */
  CSV("text/csv;charset=UTF-8"),
  /** A row for each trial. */
  TRIALS_CSV("text/csv;charset=UTF-8");

  private final String contentType;

  ReportFormat(String contentType) {
    this.contentType = contentType;
  }

  public String contentType() {
    return contentType;
  }

  @Override
  public String toString() {
    return Words.of(this).replace('_', '-');
  }
}
