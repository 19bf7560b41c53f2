package io.pgtrial.driver.evaluation;

/** A compiled expression. It belongs to one client, as do the variables that it reads. */
public interface Evaluator {
  /** Evaluates the expression into a cell that the next evaluation may overwrite. */
  Value evaluate();
}
