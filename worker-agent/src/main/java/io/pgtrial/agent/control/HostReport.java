package io.pgtrial.agent.control;

import io.pgtrial.agent.target.Datasets;
import io.pgtrial.agent.target.VariantCheck;
import io.pgtrial.api.agent.Host;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Installations;
import io.pgtrial.postgres.PostgresException;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import oshi.SystemInfo;
import oshi.hardware.HardwareAbstractionLayer;

/** Finds out what this host has. It asks the machine itself, and no metadata service. */
public final class HostReport {
  private static final Logger log = LoggerFactory.getLogger(HostReport.class);

  private final String name;
  private final Map<String, String> labels;
  private final Host.Hardware hardware;
  private final Installations installations;
  private final Datasets datasets;
  private final Map<Installation, Host.Postgres> tried = new HashMap<>();

  public HostReport(
      String name,
      Map<String, String> labels,
      Path data,
      Installations installations,
      Datasets datasets)
      throws IOException {
    SystemInfo system = new SystemInfo();
    HardwareAbstractionLayer machine = system.getHardware();
    FileStore store = Files.getFileStore(data);
    this.name = name;
    this.labels = labels;
    this.hardware =
        new Host.Hardware(
            system.getOperatingSystem().getFamily()
                + " "
                + system.getOperatingSystem().getVersionInfo().getVersion(),
            System.getProperty("os.version"),
            machine.getProcessor().getProcessorIdentifier().getName(),
            Runtime.getRuntime().availableProcessors(),
            machine.getMemory().getTotal(),
            store.name(),
            store.type());
    this.installations = installations;
    this.datasets = datasets;
  }

  public static String machineName() throws IOException {
    return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
  }

  /** Starts each installation that is new to it, so call it only between assignments. */
  Host current() throws IOException {
    List<Host.Postgres> postgres =
        installations.atHand().stream()
            .map(each -> tried.computeIfAbsent(each, this::describe))
            .toList();
    datasets.discardCopies();
    return new Host(name, labels, hardware, postgres);
  }

  private Host.Postgres describe(Installation installation) {
    List<String> ioMethods = null;
    try {
      ioMethods = VariantCheck.workingIoMethods(datasets, installation);
    } catch (IOException | SQLException | PostgresException e) {
      log.warn("cannot try {} in {}: {}", installation, installation.prefix(), e.getMessage());
    }
    return new Host.Postgres(
        installation.version().text(), installation.source().toString(), ioMethods);
  }
}
