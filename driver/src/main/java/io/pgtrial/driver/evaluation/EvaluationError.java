package io.pgtrial.driver.evaluation;

/** An expression has no value, as on an overflow or a division by zero. */
public final class EvaluationError extends RuntimeException {
  public EvaluationError(String message) {
    super(message);
  }
}
