package io.pgtrial.traffic.log;

/** Why a call cannot be run again. */
enum Flaw {
  CUT("statements that are cut short"),
  TOO_LONG("statements of over " + (Line.MAX_TEXT >> 20) + " MiB"),
  NOT_UTF_8("statements that are not UTF-8"),
  VALUES("statements whose values the log lacks or has cut short"),
  NO_TEXT("failed statements whose text the log lacks"),
  LATE_ERROR("errors that came too long after their statements"),
  FAST_PATH("fast-path calls, such as those on large objects");

  final String reason;

  Flaw(String reason) {
    this.reason = reason;
  }
}
