package io.pgtrial.service.warehouse;

/**
 * The kinds of work that have a pool of connections to themselves, so that no kind can starve
 * another. A thread uses the pool of the bulkhead that it is in.
 */
public enum Bulkhead {
  /** Requests from people and their programs, and whatever is in no other bulkhead. */
  USERS(8),

  /** Agents asking for work and handing in results. */
  AGENTS(6),

  /** Heartbeats, and the housekeeping that leases and timeouts depend on. All of it is brief. */
  LEASES(3),

  /** Working out the results of runs that have ended. */
  SETTLEMENTS(3);

  private static final ScopedValue<Bulkhead> CURRENT = ScopedValue.newInstance();

  final int connections;

  Bulkhead(int connections) {
    this.connections = connections;
  }

  public static Bulkhead current() {
    return CURRENT.orElse(USERS);
  }

  public void run(Runnable work) {
    ScopedValue.where(CURRENT, this).run(work);
  }

  public <T, X extends Throwable> T call(ScopedValue.CallableOp<T, X> work) throws X {
    return ScopedValue.where(CURRENT, this).call(work);
  }
}
