package io.pgtrial.api.agent;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent reports about the machine that it runs on.
 *
 * @param name one host holds one assignment at a time
 * @param postgres the installations that it has without downloading
 * @param targets like {@code datasets}, the names in its config
 * @param halted why it takes no work
 * @param version the agent's version of pgtrial; absent from an agent older than 0.3
 * @param datasets the dumps and data directories that its config names
 * @param findings as {@code pgtrial doctor} prints them
 */
public record Host(
    String name,
    Map<String, String> labels,
    Hardware hardware,
    List<Postgres> postgres,
    List<String> targets,
    List<String> datasets,
    List<Finding> findings,
    @Nullable String halted,
    @Nullable String version) {

  /**
   * The host's processor, memory and operating system.
   *
   * @param device what holds the agent's {@code data_dir}, with {@code fileSystem} on it
   */
  public record Hardware(
      String operatingSystem,
      String kernel,
      String cpu,
      int cores,
      long memoryBytes,
      String device,
      String fileSystem) {}

  /**
   * A PostgreSQL installation on the host.
   *
   * @param ioMethods those that it has started with on this host; absent until it has been tried
   */
  public record Postgres(String version, String source, @Nullable List<String> ioMethods) {}
}
