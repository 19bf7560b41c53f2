package io.pgtrial.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlGroupsTest {
  @TempDir private Path root;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0::/pod/agent              | pod         | throttled_usec 2500000
          0::/                       | ''          | throttled_usec 2500000
          4:cpu,cpuacct:/docker/abc  | cpu,cpuacct | throttled_time 2500000000
          """)
  void quotaOfTheGroupOrOfOneAboveItIsFound(String membership, String group, String counter)
      throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("proc/7")).resolve("cgroup"),
        "5:cpuset:/other\n" + membership + "\n");
    Path folder = Files.createDirectories(root.resolve("sys/fs/cgroup").resolve(group));
    Files.writeString(
        folder.resolve("cpu.stat"), "nr_periods 90\nnr_throttled 40\n" + counter + "\n");

    assertThat(new ControlGroups(root).throttledMillis(7)).isEqualTo(Map.of(folder, 2500.0));
  }
}
