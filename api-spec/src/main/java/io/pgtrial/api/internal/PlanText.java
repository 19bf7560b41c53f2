package io.pgtrial.api.internal;

/**
 * The layout of {@code evidence.query_plan}, which the driver writes and the service compares. It
 * is EXPLAIN's text, under a heading for each statement if there are several. Lines about the work
 * done in an index may follow a plan.
 */
public final class PlanText {
  public static final int MAX_CHARACTERS = 20_000;
  public static final String HEADING = "-- ";
  public static final String INDEX_BUFFERS = "Buffers of index ";
  public static final String SKIP_SCAN = "Skip scan of index ";

  /** Says that the statement ran too long to find out whether it used a skip scan. */
  public static final String SKIP_SCAN_UNKNOWN =
      "Skip scans: not known, since the statement failed or took too long when run again";

  /** Precedes the plan of a statement that costs enough to be compiled, on a build with no JIT. */
  public static final String NOT_COMPILED =
      "Not compiled: the cost is over jit_above_cost, but this build has no JIT";

  private PlanText() {}
}
