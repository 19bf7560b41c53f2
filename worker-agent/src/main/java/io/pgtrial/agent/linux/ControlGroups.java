package io.pgtrial.agent.linux;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what CPU quotas have cost a process, from control groups of version 1 or 2.
 *
 * @param root the folder that holds {@code proc} and {@code sys}
 */
public record ControlGroups(Path root) {
  public static final ControlGroups OF_HOST = new ControlGroups(Path.of("/"));

  private static final Pattern THROTTLED = Pattern.compile("(?m)^throttled_(usec|time) (\\d+)$");

  /**
   * For the process's group and each group above it, how many milliseconds its quota has held it
   * back. A container may see its own group as the top one, so folders that are missing are passed
   * over.
   */
  public Map<Path, Double> throttledMillis(long pid) {
    Map<Path, Double> throttled = new HashMap<>();
    String groups = Procfs.read(root.resolve("proc/" + pid + "/cgroup").toString()).orElse("");
    for (String line : groups.lines().toList()) {
      String[] fields = line.split(":", 3);
      if (fields[1].isEmpty() || List.of(fields[1].split(",", -1)).contains("cpu")) {
        Path top = root.resolve("sys/fs/cgroup").resolve(fields[1]);
        for (Path group = top.resolve(fields[2].substring(1)).normalize();
            group != null && group.startsWith(top);
            group = group.getParent()) {
          Matcher found = THROTTLED.matcher(Procfs.read(group + "/cpu.stat").orElse(""));
          if (found.find()) {
            double perMilli = found.group(1).equals("usec") ? 1e3 : 1e6;
            throttled.put(group, Double.parseDouble(found.group(2)) / perMilli);
          }
        }
      }
    }
    return throttled;
  }
}
