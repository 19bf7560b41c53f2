package io.pgtrial.agent.doctor;

import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.linux.Libc;
import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.agent.Host;
import io.pgtrial.disk.BlockDevice;
import io.pgtrial.plan.Eviction;
import io.pgtrial.postgres.Installations;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import oshi.SystemInfo;

/** Checks what this machine lets trials do. No check starts a server or contacts another host. */
public record HostChecks(AgentConfig config, Path data) {
  private static final long GIGABYTE = 1L << 30;

  /** Runs every check. The installations must already have been tried. */
  public List<Finding> all(List<Host.Postgres> installations) throws IOException {
    Finding kernel = ioUringInKernel();
    List<Finding> findings = new ArrayList<>(List.of(versions(installations), kernel));
    installations.forEach(each -> findings.add(build(each, kernel.level() == Finding.Level.OK)));
    findings.addAll(
        List.of(
            limit(
                "open files",
                4096,
                "io_uring needs about max_connections + 50, and each client one",
                "LimitNOFILE"),
            limit(
                "locked memory",
                8 << 20,
                "recent kernels count io_uring's rings against it",
                "LimitMEMLOCK"),
            limit(
                "processes",
                2048,
                "each client is a process of the server and a thread of the driver",
                "LimitNPROC"),
            eviction(),
            disk(),
            memory(),
            device()));
    return findings;
  }

  private Finding versions(List<Host.Postgres> installations) {
    List<String> missing = new ArrayList<>(List.of("17", "18"));
    installations.forEach(
        each -> missing.removeIf(major -> each.version().startsWith(major + ".")));
    if (missing.isEmpty()) {
      return Finding.ok("versions", "17 and 18 are at hand");
    }
    String detail = "PostgreSQL " + String.join(" and ", missing) + " not at hand";
    if (config.mayInstall() && Installations.canDownload()) {
      return Finding.ok("versions", detail + ", and downloaded when a plan asks");
    }
    boolean hasNone = installations.isEmpty() && config.targets().isEmpty();
    return new Finding(
        "versions",
        hasNone ? Finding.Level.PROBLEM : Finding.Level.WARNING,
        detail,
        "Install the system's packages, or name builds under installations, or set install: true with micromamba or mvn on the PATH.");
  }

  private static Finding ioUringInKernel() {
    String check = "io_uring";
    // With the value 1, root may still use io_uring, but PostgreSQL never runs as root.
    String disabled = Procfs.read("/proc/sys/kernel/io_uring_disabled").orElse("0").strip();
    if (!disabled.equals("0")) {
      return Finding.warning(
          check,
          "kernel.io_uring_disabled is " + disabled,
          "Run: sysctl kernel.io_uring_disabled=0");
    }
    return switch (Libc.ioUring()) {
      case AVAILABLE -> Finding.ok(check, "the kernel allows it");
      case FORBIDDEN ->
          Finding.warning(
              check,
              "seccomp forbids it",
              "Run the container with a seccomp profile that allows the io_uring_* calls, or take SystemCallFilter out of the unit.");
      case MISSING ->
          Finding.warning(
              check,
              "this kernel or sandbox does not have it",
              "Use Linux 5.1 or later, built with CONFIG_IO_URING.");
    };
  }

  private static Finding build(Host.Postgres postgres, boolean kernelHasIoUring) {
    String check = "PostgreSQL " + postgres.version();
    List<String> methods = postgres.ioMethods();
    if (methods == null || methods.isEmpty()) {
      return Finding.warning(
          check,
          "from " + postgres.source() + "; it could not be started",
          "See the agent's log. Its folder and data_dir must be open to the account that runs PostgreSQL.");
    }
    String detail = "from " + postgres.source() + "; io_method " + String.join(", ", methods);
    return kernelHasIoUring && methods.contains("worker") && !methods.contains("io_uring")
        ? Finding.warning(
            check,
            detail + ", but not io_uring",
            "Use a build with liburing, such as Debian's or conda-forge's, and see to any limit below.")
        : Finding.ok(check, detail);
  }

  private static Finding limit(String check, long enough, String why, String directive) {
    String value = Procfs.field("/proc/self/limits", "Max " + check).orElse("unknown");
    if (value.equals("unlimited")
        || (value.matches("\\d+") && Double.parseDouble(value) >= (double) enough)) {
      return Finding.ok(check, "the limit is " + value);
    }
    String remedy = "Raise it with ulimit, or with %s=%s or more in the agent's systemd unit.";
    return Finding.warning(
        check, "the limit is " + value + "; " + why, remedy.formatted(directive, enough));
  }

  /** Tries to evict a real file, since a file system can accept the call and keep the pages. */
  private Finding eviction() throws IOException {
    String check = "eviction";
    String remedy = "Set data_dir to a folder on ext4 or XFS.";
    if (new PageCache(Eviction.FILES, config).whyNotCold(data).isPresent()) {
      return Finding.warning(
          check, "cold trials are unsupported on " + Files.getFileStore(data).type(), remedy);
    }
    Path file = Files.createTempFile(data, "eviction", null);
    try {
      Files.write(file, new byte[1 << 20], WRITE, SYNC);
      Libc.evict(file);
      if (Libc.pages(file).resident() > 0) {
        return Finding.warning(
            check, "a file stayed in the page cache, so cold trials will be invalid", remedy);
      }
    } catch (IOException e) {
      return Finding.warning(
          check, "it could not be tried: " + e.getMessage(), "Free some space under " + data + ".");
    } finally {
      Files.delete(file);
    }
    boolean works = new PageCache(Eviction.SYSTEM, config).whyNotCold(data).isEmpty();
    if (!works && config.mayDropCaches()) {
      return Finding.warning(
          check,
          "evict: files works, but the agent cannot drop all caches",
          "Give it a drop_caches_command; deploy/systemd has one.");
    }
    String system = works ? "allowed" : "not allowed by the config";
    return Finding.ok(check, "evict: files works; evict: system is " + system);
  }

  private Finding disk() {
    long free = data.toFile().getUsableSpace();
    String detail = Figures.bytes((double) free) + " free under " + data;
    String remedy =
        "A run needs twice its datasets' size, and min_free besides. Free some space, or move data_dir.";
    if (free <= config.minFreeBytes()) {
      return Finding.problem("disk", detail + ", which is less than min_free", remedy);
    }
    return free < 5 * GIGABYTE
        ? Finding.warning("disk", detail, remedy)
        : Finding.ok("disk", detail);
  }

  private static Finding memory() {
    long available = new SystemInfo().getHardware().getMemory().getAvailable();
    String detail = Figures.bytes((double) available) + " available";
    return available < GIGABYTE
        ? Finding.warning(
            "memory",
            detail,
            "A warm trial needs its whole dataset cached, beside the server and the driver. Stop other programs, or use cache: keep.")
        : Finding.ok("memory", detail);
  }

  private Finding device() throws IOException {
    String fileSystem = Files.getFileStore(data).type();
    BlockDevice device = BlockDevice.under(data).orElse(null);
    if (device == null) {
      return Finding.warning(
          "device",
          fileSystem + " with no block device under it, so trials get no device figures",
          "Set data_dir to a folder on the storage that you mean to measure.");
    }
    String scheduler = device.scheduler().orElse("unknown");
    String readAhead = device.readAheadKilobytes().orElse("unknown");
    String detail = "%s on %s; scheduler %s, read-ahead %s kB";
    return Finding.ok("device", detail.formatted(fileSystem, device.name(), scheduler, readAhead));
  }
}
