package io.pgtrial.agent.emulation;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.linux.Procfs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes cgroup v2 groups with memory limits, below the group that was delegated to the agent. It
 * touches no other group.
 *
 * <p>A group that has processes cannot give a controller to its children, so the agent first moves
 * the delegated group's processes into a child of their own.
 */
final class MemoryGroups implements Closeable {
  static final String REMEDY =
      "Give the agent's systemd unit Delegate=yes, start pgtrial with systemd-run --scope -p Delegate=yes, or name a group of its own as cgroup in the agent's config.";

  private static final String AGENT = "pgtrial-agent";
  private static final String TRIAL = "pgtrial-trial-";

  /** One server's group. It exists from {@link #create} to {@link #remove}. */
  record Group(Path folder, long limitBytes) {
    void create() throws IOException {
      Files.createDirectories(folder);
      write(folder.resolve("memory.max"), String.valueOf(limitBytes));
      if (Files.exists(folder.resolve("memory.swap.max"))) {
        write(folder.resolve("memory.swap.max"), "0");
      }
    }

    /** A command that joins the group, and then executes its further arguments. */
    List<String> wrapper() {
      String script = "echo $$ >\"$1\" && shift && exec \"$@\"";
      return List.of("/bin/sh", "-c", script, "sh", folder.resolve("cgroup.procs").toString());
    }

    boolean ranOutOfMemory() {
      return !Procfs.field(folder + "/memory.events", "oom_kill ").orElse("0").equals("0");
    }

    void remove() {
      // A group whose last process is still exiting stays, and goes when the run ends.
      var _ = folder.toFile().delete();
    }
  }

  private final @Nullable Path configured;
  private @Nullable Path divided;
  private int groups;

  MemoryGroups(@Nullable Path configured) {
    this.configured = configured;
  }

  /** Why there can be no limits here, as far as that can be told without changing anything. */
  Optional<String> whyUnavailable() {
    Optional<Path> group = delegated();
    if (group.isEmpty()) {
      return Optional.of("no cgroup v2 group is delegated to the agent");
    }
    if (!words(group.get().resolve("cgroup.controllers")).contains("memory")) {
      return Optional.of(group.get() + " is not a cgroup v2 group with the memory controller");
    }
    return Files.isWritable(group.get().resolve("cgroup.subtree_control"))
        ? Optional.empty()
        : Optional.of("the agent may not divide " + group.get());
  }

  /** Readies the delegated group, and says why that failed, if it did. */
  Optional<String> open() {
    Optional<String> unavailable = whyUnavailable();
    if (unavailable.isPresent() || divided != null) {
      return unavailable;
    }
    Path top = delegated().orElseThrow();
    try {
      for (String pid : words(top.resolve("cgroup.procs"))) {
        move(pid, Files.createDirectories(top.resolve(AGENT)));
      }
      write(top.resolve("cgroup.subtree_control"), "+memory");
      divided = top;
      removeGroups(top);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("the agent cannot divide " + top + " (" + e.getMessage() + ")");
    }
  }

  Group next(long limitBytes) {
    return new Group(requireNonNull(divided).resolve(TRIAL + ++groups), limitBytes);
  }

  /**
   * Disables the memory controller again, since systemd could otherwise start no process in the
   * group.
   */
  @Override
  public void close() throws IOException {
    if (divided != null) {
      removeGroups(divided);
      write(divided.resolve("cgroup.subtree_control"), "-memory");
    }
  }

  private Optional<Path> delegated() {
    if (configured != null) {
      return Optional.of(configured);
    }
    return Procfs.read("/proc/self/cgroup")
        .orElse("")
        .lines()
        .filter(line -> line.startsWith("0::/"))
        .findFirst()
        .map(line -> Path.of("/sys/fs/cgroup", line.substring("0::/".length())))
        .map(own -> own.endsWith(AGENT) ? own.getParent() : own)
        .filter(MemoryGroups::isMarkedAsDelegated);
  }

  /** From version 251 on, systemd marks the groups that it leaves to their owners. */
  private static boolean isMarkedAsDelegated(Path group) {
    try {
      return Arrays.equals((byte[]) Files.getAttribute(group, "user:delegate"), new byte[] {'1'});
    } catch (IOException | IllegalArgumentException _) {
      return false;
    }
  }

  private static void move(String pid, Path group) throws IOException {
    try {
      write(group.resolve("cgroup.procs"), pid);
    } catch (IOException e) {
      if (ProcessHandle.of(Long.parseLong(pid)).isPresent()) {
        throw e;
      }
    }
  }

  private static void removeGroups(Path top) throws IOException {
    try (DirectoryStream<Path> left = Files.newDirectoryStream(top, TRIAL + "*")) {
      left.forEach(folder -> new Group(folder, 0).remove());
    }
  }

  private static List<String> words(Path file) {
    return Stream.of(Procfs.read(file.toString()).orElse("").split("\\s+", -1))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static void write(Path file, String value) throws IOException {
    Files.writeString(file, value, StandardOpenOption.WRITE);
  }
}
