package io.pgtrial.api.run;

/**
 * Time that one kind of process spent in one wait event, estimated by polling.
 *
 * @param eventType like {@code event}, {@link #CPU} for a process that is not waiting
 * @param polls how often a process was seen there
 * @param waitMs summed over the processes
 */
public record Wait(String backendType, String eventType, String event, long polls, double waitMs) {
  public static final String CPU = "CPU";

  /** Whether these processes execute the workload's statements. */
  public boolean executesWorkload() {
    return backendType.equals("client backend") || backendType.equals("parallel worker");
  }
}
