package io.pgtrial.launch;

import org.jspecify.annotations.Nullable;

/**
 * How to start the service.
 *
 * @param port 0 for any free one
 * @param databaseUrl the warehouse; absent for an embedded one under {@code home}
 */
public record ServiceOrders(
    String home,
    String bind,
    int port,
    String adminToken,
    @Nullable String databaseUrl,
    @Nullable Tls tls) {
  /** The paths of two PEM files. */
  public record Tls(String certificate, String key) {}

  /**
   * The service's answer.
   *
   * @param readerUrl how {@code pgtrial_reader} connects to an embedded warehouse
   */
  public record Ready(int port, @Nullable String readerUrl) {}
}
