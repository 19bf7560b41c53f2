package io.pgtrial.plan;

/**
 * The tables of a standard workload, which the agent generates. They are the same on every host and
 * version.
 *
 * @param size the warehouses of {@code order-entry}, or the scale factor of {@code analytics}
 */
public record Generated(WorkloadType type, double size) {
  /** The script of {@code order-entry} that {@code new_orders_per_minute} counts. */
  public static final String NEW_ORDER = "new-order";
}
