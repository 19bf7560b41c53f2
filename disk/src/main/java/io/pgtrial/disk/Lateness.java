package io.pgtrial.disk;

/**
 * How late the emulator has answered its requests.
 *
 * @param nanos the time by which its answers missed their due times, summed over the requests
 */
public record Lateness(long requests, long nanos) {
  public static final Lateness NONE = new Lateness(0, 0);

  public Lateness since(Lateness earlier) {
    return new Lateness(requests - earlier.requests, nanos - earlier.nanos);
  }

  public double meanMillis() {
    return requests == 0 ? 0 : (double) nanos / 1e6 / (double) requests;
  }
}
