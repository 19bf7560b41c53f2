package io.pgtrial.agent.emulation;

import static java.util.Objects.requireNonNullElse;

import com.sun.management.OperatingSystemMXBean;
import io.pgtrial.agent.config.EmulationConfig;
import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.WorkingCopy;
import io.pgtrial.agent.linux.Cpus;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.run.Cache;
import io.pgtrial.api.run.TrialLimits;
import io.pgtrial.plan.Disk;
import io.pgtrial.plan.Machine;
import io.pgtrial.report.Figures;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The hardware that one run emulates. Closing it removes its disk and its control groups. */
public final class Emulation implements Closeable {
  /** Supplies the working copy that is to be wrapped. */
  public interface Copies {
    WorkingCopy of(DatasetUse use) throws IOException, SQLException;
  }

  private final Disks disks;
  private final MemoryGroups memory;
  private final List<Integer> cpus = Cpus.available().numbers();

  public Emulation(EmulationConfig config, Path data) {
    this.disks = new Disks(config, data);
    this.memory = new MemoryGroups(config.controlGroup());
  }

  /** Throws {@link RunFailure} if the agent does not know a disk's name. */
  public void checkName(Disk disk) {
    disks.resolve(disk);
  }

  /**
   * Prepares the disk and the limits of a machine, and says why this host cannot emulate it, if
   * that is so.
   */
  public Optional<String> whyUnsupported(Machine machine, Cache cache) throws IOException {
    if (machine.cpus() != null && machine.cpus() > cpus.size()) {
      return Optional.of(
          "it asks for %s CPUs, and the agent has %s".formatted(machine.cpus(), cpus.size()));
    }
    Optional<String> noLimit =
        machine.memory() == null ? Optional.empty() : whyNoLimit(machine.memory(), cache);
    return noLimit.isPresent() || machine.disk() == null
        ? noLimit
        : disks.whyUnsupported(machine.disk());
  }

  /** A testbed on a machine that is supported. */
  public Testbed testbed(Machine machine, DatasetUse use, Copies copies)
      throws IOException, SQLException {
    WorkingCopy copy = copies.of(machine.disk() == null ? use : use.on(disks.volume()));
    Testbed testbed =
        machine.cpus() == null && machine.memory() == null ? copy : limited(copy, machine);
    return machine.disk() == null ? testbed : disks.beneath(testbed, machine.disk());
  }

  /** Returns the findings for {@code doctor}. It creates a real emulated disk to get them. */
  public List<Finding> findings() throws IOException {
    Disk probe = Disk.named("gp3");
    Optional<String> noDisks = whyUnsupported(Machine.HOST.withDisk(probe), Cache.COLD);
    Optional<String> noLimits =
        memory.whyUnavailable().map(why -> "plans with memory are unsupported: " + why);
    return List.of(
        noDisks.isEmpty()
            ? Finding.ok("emulated disks", "they work, and gp3 was delivered as asked")
            : Finding.warning("emulated disks", "plans with a disk are unsupported", noDisks.get()),
        noLimits.isEmpty()
            ? Finding.ok("memory limits", "a cgroup v2 group is delegated to the agent")
            : Finding.warning("memory limits", noLimits.get(), MemoryGroups.REMEDY));
  }

  @Override
  public void close() throws IOException {
    try (memory) {
      disks.close();
    }
  }

  private Optional<String> whyNoLimit(long bytes, Cache cache) {
    long own =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    if (bytes > own) {
      return Optional.of(
          "it asks for %s of memory, and the agent has %s"
              .formatted(Figures.bytes((double) bytes), Figures.bytes((double) own)));
    }
    if (cache == Cache.KEEP) {
      return Optional.of(
          "a memory limit starts each trial with an empty page cache, so there is nothing for cache: keep to keep. Use cache: warm, which reads in as much as fits.");
    }
    return memory
        .open()
        .map(why -> "a memory limit cannot be set, since " + why + ". " + MemoryGroups.REMEDY);
  }

  /** Applies a machine's limits. The server gets the first CPUs, and the driver the rest. */
  private Testbed limited(WorkingCopy copy, Machine machine) {
    List<Integer> own = cpus.subList(0, requireNonNullElse(machine.cpus(), 0));
    List<Integer> rest = own.isEmpty() ? own : cpus.subList(own.size(), cpus.size());
    TrialLimits limits = new TrialLimits(own, rest, machine.memory());
    WorkingCopy confined = own.isEmpty() ? copy : copy.under(new Cpus(own).wrapper());
    MemoryGroups.Group group = machine.memory() == null ? null : memory.next(machine.memory());
    return new ForwardingTestbed(
        group == null ? confined : new MemoryTestbed(confined.under(group.wrapper()), group)) {
      @Override
      public Optional<TrialLimits> limits() {
        return Optional.of(limits);
      }
    };
  }
}
