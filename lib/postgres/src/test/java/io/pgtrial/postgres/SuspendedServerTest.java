package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SuspendedServerTest {
  /** Stands for an agent whose server is waiting for its turn. */
  public static void main(String[] args) throws Exception {
    TestPostgres.newCluster(Path.of(args[0]), "18", "secret").start(Map.of()).suspend();
    System.out.println("suspended");
    Thread.sleep(Duration.ofMinutes(10));
  }

  @Test
  void suspendedServerEndsWithAKilledJvm() throws IOException {
    Path folder = TestPostgres.scratchFolder();
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                SuspendedServerTest.class.getName(),
                folder.toString())
            .start();
    assertThat(jvm.inputReader(UTF_8).lines().anyMatch("suspended"::equals)).isTrue();
    List<ProcessHandle> started = jvm.descendants().toList();
    assertThat(started).hasSizeGreaterThan(5);

    jvm.destroyForcibly();

    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> started.stream().allMatch(process -> process.info().command().isEmpty()));
    Folders.delete(folder);
  }
}
