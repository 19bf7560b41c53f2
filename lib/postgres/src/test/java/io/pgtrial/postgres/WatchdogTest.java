package io.pgtrial.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatchdogTest {
  private static final String STUBBORN = "trap '' INT TERM; sleep 601 & wait";

  /** Stands for an agent that is downloading PostgreSQL. */
  public static void main(String[] args) {
    Installer.runTool(Path.of("/"), "/bin/sh", "-c", STUBBORN);
  }

  @Test
  void toolThatIgnoresSignalsEndsWithAKilledJvmAndSoDoItsChildren() throws IOException {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                WatchdogTest.class.getName())
            .start();
    List<ProcessHandle> started = awaitToolAndWatchdog(jvm.toHandle());

    jvm.destroyForcibly();

    await().until(() -> started.stream().allMatch(process -> process.info().command().isEmpty()));
  }

  @Test
  void interruptEndsSuchAToolToo() throws InterruptedException {
    FutureTask<Void> download = new FutureTask<>(() -> main(new String[0]), null);
    Thread thread = Thread.ofVirtual().start(download);
    List<ProcessHandle> started = awaitToolAndWatchdog(ProcessHandle.current());

    thread.interrupt();

    assertThat(thread.join(Duration.ofSeconds(30))).isTrue();
    assertThat(download.exceptionNow()).hasMessage("interrupted");
    await().until(() -> started.stream().allMatch(process -> process.info().command().isEmpty()));
  }

  private static List<ProcessHandle> awaitToolAndWatchdog(ProcessHandle parent) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> parent.descendants().toList(),
            all ->
                Stream.of("/sleep 601", "pgtrial-watchdog")
                    .allMatch(
                        part ->
                            all.stream()
                                .anyMatch(
                                    each -> each.info().commandLine().orElse("").contains(part))));
  }
}
