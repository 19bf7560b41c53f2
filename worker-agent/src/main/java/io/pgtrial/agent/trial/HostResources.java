package io.pgtrial.agent.trial;

import com.sun.management.OperatingSystemMXBean;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import oshi.SystemInfo;

/**
 * Checks that a host has the memory and the disk to keep all of a scenario's variants running
 * together.
 */
record HostResources(Scenario scenario, Preparation preparation, long availableBytes)
    implements Interleaver.Host {
  /**
   * Each client is assumed to need this much: its backend's own memory, and its share of the
   * driver's.
   */
  private static final long BYTES_FOR_A_CLIENT = 4 << 20;

  private static final long BYTES_FOR_A_SERVER = 64 << 20;

  @Override
  public List<Variant> variants() {
    return preparation.supportedVariants(scenario);
  }

  @Override
  public ServerSettings settingsOf(Variant variant) {
    return preparation.settingsOf(variant);
  }

  /** Says what is lacking, or else makes the copies of the dataset that the variants need. */
  @Override
  public Optional<String> reserve() throws IOException, SQLException {
    List<Variant> variants = variants();
    double needed = 0;
    for (Variant variant : variants) {
      double dataset =
          (double) preparation.testbed(scenario, variant).files().orElseThrow().bytes();
      // Shared buffers take memory only as they are filled.
      needed +=
          dataset
              + Math.min(dataset, preparation.settingsOf(variant).number("shared_buffers"))
              + (double) (BYTES_FOR_A_SERVER + BYTES_FOR_A_CLIENT * scenario.job().clients());
    }
    if (needed > (double) availableBytes) {
      return Optional.of(
          "its %s variants need about %s of memory to stay cached together, and %s is available"
              .formatted(
                  variants.size(), Figures.bytes(needed), Figures.bytes((double) availableBytes)));
    }
    try {
      preparation.separateTestbeds(scenario, variants);
      return Optional.empty();
    } catch (RunFailure noSpace) {
      return Optional.of("there is " + noSpace.getMessage());
    }
  }

  /**
   * Returns the free memory, capped by the JDK's total, which is a container's limit where there is
   * one.
   */
  static long availableMemoryBytes() {
    return Math.min(
        new SystemInfo().getHardware().getMemory().getAvailable(),
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
  }
}
